import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

const frame = new Matrix4();
const unmirrored = new Matrix4();
const signs = new Vector3();

/** The position and rotation in a matrix, whatever scale, mirroring or shear it also holds. */
export class RigidPose {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();

  /**
   * Keeps the matrix's y axis, along which bones lie, and its z axis as nearly as it can. A matrix that has flattened
   * those leaves the rotation as it was. The arithmetic is written out because doubles passed to calls make garbage.
   */
  read({ elements: m }: Matrix4): this {
    const { position } = this;
    position.x = m[12];
    position.y = m[13];
    position.z = m[14];
    const f = frame.elements;
    f[0] = m[5] * m[10] - m[6] * m[9];
    f[1] = m[6] * m[8] - m[4] * m[10];
    f[2] = m[4] * m[9] - m[5] * m[8];
    const xLength = Math.sqrt(f[0] * f[0] + f[1] * f[1] + f[2] * f[2]);
    const yLength = Math.sqrt(m[4] * m[4] + m[5] * m[5] + m[6] * m[6]);
    if (xLength === 0) return this;
    for (let i = 0; i < 3; i++) {
      f[i] /= xLength;
      f[4 + i] = m[4 + i] / yLength;
    }
    f[8] = f[1] * f[6] - f[2] * f[5];
    f[9] = f[2] * f[4] - f[0] * f[6];
    f[10] = f[0] * f[5] - f[1] * f[4];
    this.rotation.setFromRotationMatrix(frame);
    return this;
  }

  /** An object's pose in the world. Its own scale says which axes are mirrored, which its matrix cannot. */
  readObject({ matrixWorld, scale }: Object3D): this {
    signs.set(scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1);
    return this.read(unmirrored.copy(matrixWorld).scale(signs));
  }

  /** Writes the matrix that takes points into this pose's own space. */
  inverse(out: Matrix4): Matrix4 {
    const m = out.makeRotationFromQuaternion(this.rotation).transpose().elements;
    const { x, y, z } = this.position;
    for (let i = 0; i < 3; i++) m[12 + i] = -(m[i] * x + m[4 + i] * y + m[8 + i] * z);
    return out;
  }
}
