/**
 * @typedef {object} Shader Two of the export's GLSL sources, by name, and the switches to build them with.
 * @property {string} fragment
 * @property {string} [vertex] By default one that covers the canvas.
 * @property {string[]} [defines]
 */
/** @typedef {{texture: import("./device.js").Texture, smooth?: boolean, repeat?: boolean}} Sampled */
/** @typedef {Record<string, number | number[] | Sampled | undefined>} Uniforms */
/** @typedef {Record<string, number>} Layout The attributes in a record, in order, with their numbers of floats. */

const HEAD = ["float", "int", "sampler2D"].map((type) => `precision highp ${type};\n`).join("");
const SETTERS = {
  FLOAT: "1fv",
  FLOAT_VEC2: "2fv",
  FLOAT_VEC3: "3fv",
  FLOAT_VEC4: "4fv",
  INT: "1iv",
  INT_VEC2: "2iv",
  INT_VEC3: "3iv",
  INT_VEC4: "4iv",
  BOOL: "1fv",
  BOOL_VEC2: "2fv",
  BOOL_VEC3: "3fv",
  BOOL_VEC4: "4fv",
  UNSIGNED_INT: "1uiv",
  UNSIGNED_INT_VEC2: "2uiv",
  UNSIGNED_INT_VEC3: "3uiv",
  UNSIGNED_INT_VEC4: "4uiv",
  FLOAT_MAT2: "Matrix2fv",
  FLOAT_MAT3: "Matrix3fv",
  FLOAT_MAT4: "Matrix4fv",
};

/** @type {(layout: Layout) => number} */
export const floatsIn = (layout) => Object.values(layout).reduce((sum, floats) => sum + floats, 0);

/** A linked program, which takes its uniforms by name. */
export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Record<string, string>} sources
   * @param {Shader} shader
   */
  constructor(gl, sources, { fragment, vertex = "fill.vert", defines = [] }) {
    this.gl = gl;
    const program = (this.program = gl.createProgram());
    const head = `#version 300 es\n${HEAD}${defines.map((name) => `#define ${name}\n`).join("")}`;
    const stages = [vertex, fragment].map((name, index) => {
      const stage = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
      gl.shaderSource(stage, head + sources[name]);
      gl.compileShader(stage);
      gl.attachShader(program, stage);
      return stage;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      const log = stages.map((stage) => gl.getShaderInfoLog(stage)).join("") || gl.getProgramInfoLog(program);
      throw new Error(`Multiplane: this browser cannot build the shader ${fragment}: ${log}`);
    }
    stages.forEach((stage) => gl.deleteShader(stage));
    gl.useProgram(program);

    /** @type {[string, (value: number[]) => void][]} */
    this.setters = [];
    /** By texture unit. @type {string[]} */
    this.samplers = [];
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
      this.#addUniform(/** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index)));
    }
    /** @type {Map<string, number>} */
    this.attributes = new Map();
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES); index++) {
      const { name } = /** @type {WebGLActiveInfo} */ (gl.getActiveAttrib(program, index));
      if (!name.startsWith("gl_")) this.attributes.set(name, gl.getAttribLocation(program, name));
    }
    this.vertexArray = gl.createVertexArray();
  }

  /** @param {WebGLActiveInfo} uniform */
  #addUniform({ name, type }) {
    /** @type {any} */
    const gl = this.gl,
      place = gl.getUniformLocation(this.program, name);
    const kind = Object.entries(SETTERS).find(([constant]) => gl[constant] === type)?.[1];
    if (!kind) return gl.uniform1i(place, this.samplers.push(name) - 1);
    const set = gl[`uniform${kind}`].bind(gl, place, ...(kind.startsWith("Matrix") ? [false] : []));
    this.setters.push([name.replace(/\[0\]$/, ""), set]);
  }

  /**
   * Makes it current, reading from the bound buffer. An attribute outside the layout is given as a uniform is.
   * @param {Uniforms} uniforms
   * @param {Layout} layout
   * @param {boolean} instanced
   */
  use(uniforms, layout, instanced) {
    const { gl } = this,
      stride = 4 * floatsIn(layout);
    gl.useProgram(this.program);
    for (const [name, set] of this.setters) {
      const value = /** @type {number | number[] | undefined} */ (uniforms[name]);
      if (value !== undefined) set(Array.isArray(value) ? value : [value]);
    }
    gl.bindVertexArray(this.vertexArray);
    let offset = 0;
    for (const [name, floats] of Object.entries(layout)) {
      const place = this.attributes.get(name);
      if (place !== undefined) {
        gl.enableVertexAttribArray(place);
        gl.vertexAttribPointer(place, floats, gl.FLOAT, false, stride, offset);
        gl.vertexAttribDivisor(place, Number(instanced));
      }
      offset += 4 * floats;
    }
    for (const [name, place] of this.attributes) {
      if (name in layout) continue;
      const [x = 0, y = 0, z = 0, w = 1] = /** @type {number[]} */ (uniforms[name] ?? []);
      gl.vertexAttrib4f(place, x, y, z, w);
    }
  }

  destroy() {
    this.gl.deleteProgram(this.program);
    this.gl.deleteVertexArray(this.vertexArray);
  }
}
