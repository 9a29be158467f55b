import { Program, floatsIn } from "./program.js";

/** @import { Layout, Sampled, Shader, Uniforms } from "./program.js" */
/** @typedef {{handle: WebGLTexture, width: number, height: number}} Texture */
/** @typedef {Texture & {framebuffer: WebGLFramebuffer, format: Format, usedIn: number}} Target */
/** @typedef {"bytes" | "deep" | "float"} Format `deep` saturates as bytes do, and `float` may pass 1. */
/**
 * @typedef {object} Vertices
 * @property {Layout} layout
 * @property {Float32Array} [data]
 * @property {number} [count] Of the records, where they hold nothing.
 * @property {number} [corners] Each record is a strip of so many corners. Without, it is a triangle's vertex.
 */

const IDLE_FRAMES = 4;

/** Owns all that one scene has on the GPU. It shares the context with PixiJS, between `begin` and `end`. */
export class Device {
  /** @type {Map<string, Program>} */
  #programs = new Map();
  /** @type {Map<object, Texture>} */
  #uploads = new Map();
  /** @type {Set<Target>} */
  #targets = new Set();
  /** @type {Set<Target>} */
  #idle = new Set();
  #frame = 0;
  #unitsUsed = 0;
  drawCalls = 0;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Record<string, string>} sources GLSL by name.
   */
  constructor(gl, sources) {
    if (
      !gl?.createSampler ||
      !(gl.getExtension("EXT_color_buffer_float") ?? gl.getExtension("EXT_color_buffer_half_float"))
    ) {
      throw new Error('Multiplane needs WebGL 2 with float targets. Start PixiJS with `preference: "webgl"`.');
    }
    this.gl = gl;
    this.sources = sources;
    /** @type {number} */
    this.largestSide = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    this.formats = {
      bytes: gl.RGBA8,
      deep: gl.getExtension("EXT_texture_norm16")?.RGBA16_EXT ?? gl.RGBA8,
      float: gl.RGBA16F,
    };
    this.buffer = gl.createBuffer();
    this.outside = gl.createFramebuffer();
    this.samplers = [0, 1, 2, 3].map((kind) => {
      const sampler = gl.createSampler();
      for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
        gl.samplerParameteri(sampler, name, kind & 1 ? gl.LINEAR : gl.NEAREST);
      }
      for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
        gl.samplerParameteri(sampler, name, kind & 2 ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      }
      return sampler;
    });
  }

  begin() {
    const { gl } = this;
    for (const feature of [gl.DEPTH_TEST, gl.STENCIL_TEST, gl.CULL_FACE]) gl.disable(feature);
    gl.enable(gl.SCISSOR_TEST);
    gl.blendEquation(gl.FUNC_ADD);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    this.drawCalls = 0;
  }

  /** Takes back every target, and frees those that have long been idle. */
  end() {
    const { gl } = this;
    gl.disable(gl.SCISSOR_TEST);
    gl.clearColor(0, 0, 0, 0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    for (let unit = 0; unit < this.#unitsUsed; unit++) gl.bindSampler(unit, null);
    for (const target of this.#targets) if (target.usedIn < this.#frame - IDLE_FRAMES) this.#free(target);
    this.#idle = new Set(this.#targets);
    this.#frame++;
  }

  /**
   * A target that holds anything, until `giveBack` or the frame's end.
   * @param {number} width @param {number} height @param {Format} format
   */
  borrow(width, height, format) {
    let found;
    for (const each of this.#idle)
      if (each.width === width && each.height === height && each.format === format) found = each;
    if (!found) {
      const { gl } = this,
        handle = gl.createTexture(),
        framebuffer = gl.createFramebuffer();
      gl.bindTexture(gl.TEXTURE_2D, handle);
      gl.texStorage2D(gl.TEXTURE_2D, 1, this.formats[format], width, height);
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, handle, 0);
      this.#targets.add((found = { handle, framebuffer, width, height, format, usedIn: 0 }));
    }
    this.#idle.delete(found);
    found.usedIn = this.#frame;
    return found;
  }

  /** @param {Target} target */
  giveBack(target) {
    this.#idle.add(target);
  }

  /** Makes somebody else's texture of bytes a target. @param {Texture} texture @returns {Target} */
  adopt(texture) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.outside);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture.handle, 0);
    return { ...texture, framebuffer: this.outside, format: "bytes", usedIn: 0 };
  }

  /** Uploaded on first use. @param {ImageBitmap} bitmap @returns {Texture} */
  texture(bitmap) {
    let texture = this.#uploads.get(bitmap);
    if (!texture) {
      const { gl } = this,
        { width, height } = bitmap;
      this.#uploads.set(bitmap, (texture = { handle: gl.createTexture(), width, height }));
      gl.bindTexture(gl.TEXTURE_2D, texture.handle);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
    }
    return texture;
  }

  /** With a video's frame, of which it shows a mipmap. @param {Texture} texture @param {TexImageSource} video @param {number} level */
  replace({ handle }, video, level) {
    const { gl } = this,
      conversion = gl.getParameter(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL);
    gl.bindTexture(gl.TEXTURE_2D, handle);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, video);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, conversion);
    if (!level) return;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 0);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, level);
  }

  /**
   * Into the bound framebuffer.
   * @param {Shader} shader @param {Uniforms} uniforms
   * @param {string[] | null} factors The names of WebGL's four blend factors, or null to replace.
   * @param {Vertices} [vertices]
   */
  draw(shader, uniforms, factors, vertices) {
    const { gl } = this,
      key = `${shader.vertex} ${shader.fragment} ${shader.defines}`;
    let program = this.#programs.get(key);
    if (!program) this.#programs.set(key, (program = new Program(gl, this.sources, shader)));
    program.use(uniforms, vertices?.layout ?? {}, Boolean(vertices?.corners));
    program.samplers.forEach((name, unit) => {
      const { texture, smooth, repeat } = /** @type {Sampled | undefined} */ (uniforms[name]) ?? {};
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture?.handle ?? null);
      gl.bindSampler(unit, this.samplers[(smooth ? 1 : 0) + (repeat ? 2 : 0)]);
    });
    this.#unitsUsed = Math.max(this.#unitsUsed, program.samplers.length);
    if (factors) {
      const [source, below, sourceAlpha, belowAlpha] = factors.map((name) => /** @type {any} */ (gl)[name]);
      gl.enable(gl.BLEND);
      gl.blendFuncSeparate(source, below, sourceAlpha, belowAlpha);
    } else gl.disable(gl.BLEND);
    this.drawCalls++;
    if (!vertices) return gl.drawArrays(gl.TRIANGLES, 0, 3);
    const { data, layout, corners } = vertices,
      count = vertices.count ?? (data?.length ?? 0) / floatsIn(layout);
    if (data) gl.bufferData(gl.ARRAY_BUFFER, data, gl.STREAM_DRAW);
    if (corners) gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, corners, count);
    else gl.drawArrays(gl.TRIANGLES, 0, count);
  }

  destroy() {
    const { gl } = this;
    this.#programs.forEach((program) => program.destroy());
    this.#uploads.forEach(({ handle }) => gl.deleteTexture(handle));
    this.#targets.forEach((target) => this.#free(target));
    this.samplers.forEach((sampler) => gl.deleteSampler(sampler));
    gl.deleteBuffer(this.buffer);
    gl.deleteFramebuffer(this.outside);
  }

  /** @param {Target} target */
  #free(target) {
    this.gl.deleteFramebuffer(target.framebuffer);
    this.gl.deleteTexture(target.handle);
    this.#targets.delete(target);
  }
}
