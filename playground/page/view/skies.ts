// The light, the sky and the distance of each scope.
import {
  BufferGeometry,
  ConeGeometry,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Fog,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  PointLight,
  Points,
  PointsMaterial,
  Scene,
  SphereGeometry,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { gradient, random } from './textures.js';

const around = (angle: number, distance: number, y: number) =>
  new Vector3().setFromCylindricalCoords(distance, angle, y);
const circle = <T>(count: number, make: (angle: number) => T) =>
  Array.from({ length: count }, (_, i) => make(((i + random(0, 0.7)) / count) * 2 * Math.PI));

function addSky(scene: Scene, zenith: string, middle: string, horizon: string): void {
  const stops: [number, string][] = [
    [0.2, zenith],
    [0.37, middle],
    [0.49, horizon],
  ];
  scene.background = Object.assign(gradient(stops, 512), { mapping: EquirectangularReflectionMapping });
  scene.fog = new Fog(horizon, 25, 260);
}

function addSun(scene: Scene, color: string, intensity: number, from: Vector3, center = new Vector3()): void {
  const sun = new DirectionalLight(color, intensity);
  sun.position.copy(from).setLength(40).add(center);
  sun.target.position.copy(center);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  Object.assign(sun.shadow, { normalBias: 0.04, radius: 2 });
  Object.assign(sun.shadow.camera, { left: -21, right: 21, top: 21, bottom: -21, far: 80 });
  scene.add(sun, sun.target);
}

function addLamp(scene: Scene, color: string, intensity: number, x: number, y: number, z: number): void {
  scene.add(new PointLight(color, intensity).translateX(x).translateY(y).translateZ(z));
}

function clouds(low: number, high: number): Mesh {
  const puffs = circle(13, (angle) => {
    const [distance, y, size] = [random(95, 130), random(low, high), random(3.5, 6)];
    return [-2, -1, 0, 1, 2].map((place) =>
      new SphereGeometry(size * (1.1 - Math.abs(place) * random(0.2, 0.33)), 16, 10)
        .scale(1.3, 0.62, 1.3)
        .translate(...around(angle + (place * size) / distance, distance, y - Math.abs(place) * 0.5).toArray()),
    );
  });
  const material = new MeshLambertMaterial({ color: '#77706a', emissive: '#e6d8e0', fog: false });
  return new Mesh(mergeGeometries(puffs.flat()), material);
}

function mountains(): Mesh {
  const peaks = circle(24, (angle) =>
    new ConeGeometry(random(42, 60), random(52, 78), 6)
      .rotateY(random(0, 2))
      .translate(...around(angle, random(135, 175), 0).toArray()),
  );
  return new Mesh(mergeGeometries(peaks), new MeshLambertMaterial({ color: '#7f7fd0', flatShading: true }));
}

function stars(): Points {
  const places = circle(700, (angle) => around(angle, 1, random(0.3, 1.7) ** 2).setLength(200));
  const material = new PointsMaterial({ size: 2, sizeAttenuation: false, fog: false });
  return new Points(new BufferGeometry().setFromPoints(places), material);
}

/** An empty scene for the scope with that id. */
export function createScene(id: string): Scene {
  const scene = new Scene();
  if (id === 'hall') {
    addSky(scene, '#0a0826', '#1c1450', '#3a2078');
    scene.fog = new Fog('#1c1450', 15, 90);
    scene.add(new HemisphereLight('#d6d0ff', '#9a80c0', 1.6), stars());
    addSun(scene, '#d4dcff', 1.4, new Vector3(-5, 12, 3), new Vector3(14, 0, 0));
    addLamp(scene, '#4fdcff', 70, 7.5, 3.5, 0);
    addLamp(scene, '#ff4fc3', 150, 23, 4.5, 0);
  } else if (id === 'garden') {
    addSky(scene, '#2f8fe6', '#7fcdf5', '#e4f8ff');
    scene.add(new HemisphereLight('#dff1ff', '#b5d9a0', 1.7), clouds(-22, 22));
    addSun(scene, '#fff6e0', 2, new Vector3(6, 10, 5));
  } else {
    addSky(scene, '#3a6fd0', '#8fb4ea', '#ffd2b0');
    scene.add(new HemisphereLight('#c4d0ff', '#f0c8a8', 1.75), clouds(34, 58), mountains());
    addSun(scene, '#ffe6b8', 2.7, new Vector3(-9, 9, 7));
  }
  return scene;
}
