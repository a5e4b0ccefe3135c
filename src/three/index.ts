export { BoneHitboxes, type HitboxOptions } from './bone-hitboxes.js';
export { type ColliderSource, type CollidersOptions, createColliders, sourceOf } from './create-colliders.js';
export { type CastLeg, type CastRecord, type CastToRecord, flagNames, recordCast } from './debug/cast-record.js';
export { DEBUG_COLORS } from './debug/colors.js';
export { type DebugOptions, type DebugParts, DebugView } from './debug/debug-view.js';
export { geometryShape } from './geometry-shape.js';
export { PortalRenderer, type PortalRendererOptions, type ViewOptions } from './portals/portal-renderer.js';
export { colliderMatrix, copyPose } from './poses.js';
export { shapeGeometry } from './shape-geometry.js';
