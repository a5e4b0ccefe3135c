// A TypeDoc plugin. TypeDoc can ask for a comment on every property or on none. The `x` of a vector needs none, but a
// class's field without one is most likely an internal that leaked.
import { Application, ReflectionKind } from 'typedoc';

export function load(app) {
  app.on(Application.EVENT_VALIDATE_PROJECT, (project) => {
    for (const field of project.getReflectionsByKind(ReflectionKind.Property)) {
      if (!field.parent.kindOf(ReflectionKind.Class) || field.hasComment()) continue;
      app.logger.validationWarning(`${field.getFriendlyFullName()} needs a doc comment, or @internal`);
    }
  });
}
