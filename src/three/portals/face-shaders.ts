// Both shaders copy pixels from a picture of the far scope that was drawn with the same lens at the same size.

const PICTURE = /* glsl */ `
  uniform sampler2D picture;
  uniform vec2 origin;
  uniform vec4 drawn;
  uniform bool isEncoded;

  vec4 pictureAt(vec2 pixel) {
    vec4 color = texelFetch(picture, ivec2(clamp(pixel - origin, drawn.xy, drawn.zw)), 0);
    return linearToOutputTexel(isEncoded ? sRGBTransferEOTF(color) : color);
  }
`;

/** The face itself: a square from -1 to 1. */
export const OPENING_SHADER = {
  vertexShader: /* glsl */ `
    #include <common>
    #include <fog_pars_vertex>
    #include <logdepthbuf_pars_vertex>
    #include <clipping_planes_pars_vertex>
    uniform float shrink;
    varying vec2 onFace;

    void main() {
      onFace = position.xy;
      #include <begin_vertex>
      #include <project_vertex>
      #include <logdepthbuf_vertex>
      #include <fog_vertex>
      // It is clipped where the face is, not where it is drawn.
      mvPosition /= shrink;
      #include <clipping_planes_vertex>
    }
  `,
  fragmentShader: /* glsl */ `
    #include <common>
    #include <fog_pars_fragment>
    #include <logdepthbuf_pars_fragment>
    #include <clipping_planes_pars_fragment>
    ${PICTURE}
    uniform bool isVeiled;
    varying vec2 onFace;

    // Just past the rim, the picture shows what lies under the far floor, so pixels on the rim read from further in.
    vec2 insideRim() {
      // Undoing the perspective leaves the way to each side of the rim linear on the screen.
      vec4 room = (1.0 + vec4(onFace, -onFace)) * gl_FragCoord.w;
      vec4 perX = dFdx(room);
      vec4 perY = dFdy(room);
      vec2 shift = vec2(0.0);
      for (int i = 0; i < 8; i++) {
        vec2 slope = vec2(perX[i % 4], perY[i % 4]);
        float perPixel = max(length(slope), 1e-12);
        shift += slope / perPixel * clamp(1.2 - (room[i % 4] + dot(slope, shift)) / perPixel, 0.0, 2.0);
      }
      return gl_FragCoord.xy + shift;
    }

    void main() {
      #include <logdepthbuf_fragment>
      vec4 clear = pictureAt(insideRim());
      #include <clipping_planes_fragment>
      gl_FragColor = clear;
      #include <fog_fragment>
      if (!isVeiled) gl_FragColor = clear;
    }
  `,
};

/** What the near plane cuts off the face. It lies on the near plane, wherever a ray has passed the face by then. */
export const CUT_SHADER = {
  vertexShader: /* glsl */ `
    uniform mat4 screenToFace;
    varying vec3 ray;

    void main() {
      gl_Position = vec4(position.xy, -1.0, 1.0);
      vec4 onNearPlane = screenToFace * gl_Position;
      ray = onNearPlane.xyz / onNearPlane.w;
    }
  `,
  fragmentShader: /* glsl */ `
    ${PICTURE}
    #include <clipping_planes_pars_fragment>
    uniform mat4 modelViewMatrix;
    uniform vec3 eye;
    uniform vec2 halfSize;
    uniform vec3 forward;
    // How far past the near plane the cut goes: as a multiple of the ray, or in metres if rays are parallel.
    uniform float reach;
    varying vec3 ray;

    void main() {
      vec3 start = isOrthographic ? eye + ray : eye;
      vec3 way = isOrthographic ? forward : ray;
      vec2 onFace = start.xy - start.z / way.z * way.xy;
      // It reaches a pixel further, so that no crack opens between it and the rest of the face.
      float depth = ray.z + fwidth(ray.z);
      bool isCutOff = -eye.z <= (isOrthographic ? depth + reach : depth * reach);
      if (way.z <= 0.0 || !isCutOff || any(greaterThan(abs(onFace), halfSize))) discard;
      // This hides the varying of that name, so that the point on the face is what is clipped.
      vec3 vClipPosition = -(modelViewMatrix * vec4(onFace, 0.0, 1.0)).xyz;
      #include <clipping_planes_fragment>
      gl_FragColor = pictureAt(gl_FragCoord.xy);
    }
  `,
};
