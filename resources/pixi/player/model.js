// The types of what `layers.json` holds. Lengths are pixels with y down, angles are degrees clockwise, times are
// seconds, and colours are sRGB numbers from 0 to 1. Pictures, shaders and media are named by their index.

/** @typedef {{keys: number[][], loop: number | null}} Track Each key is a time, and then numbers. */
/** @typedef {Record<string, Track>} Tracks By the field that each moves. */
/** @typedef {Record<string, any>} Properties */
/**
 * @typedef {object} Picture
 * @property {string} file
 * @property {number[]} size
 * @property {boolean} smooth
 * @property {boolean} data It is not premultiplied on the way to the GPU.
 * @property {number | null} normals
 * @property {number | null} emission
 * @property {Playback | null} video Its frames take the picture's place.
 */
/** @typedef {{file: string, kind: "video" | "sound", container: string, codec: string, duration: number, alpha: boolean}} Media */
/** @typedef {{media: number, start: number, loop: boolean}} Playback */
/**
 * @typedef {object} Sound The fields are the editor's.
 * @property {number} media
 * @property {number} start Set it to the scene's time to play the sound now.
 * @property {boolean} loop
 * @property {number} volume
 * @property {number | null} range
 * @property {Tracks} tracks
 */
/** @typedef {{name: string, nearest: string[], repeating: string[]}} ShaderFacts */
/** @typedef {{shader: number, uniforms: Record<string, number[]>, pictures: Record<string, number>, tracks: Tracks}} Material */
/**
 * @typedef {object} Pass
 * @property {Material} material
 * @property {Record<string, number>} inputs By sampler: an earlier pass, or -1 for the chain's input.
 * @property {number[]} scale
 * @property {boolean} sharp Its scale follows the screen's.
 * @property {number | null} frame If set, it covers exactly the frame, grown by this.
 * @property {Record<string, string>} follows By uniform, the entity whose place it takes.
 */
/**
 * @typedef {object} Chain
 * @property {{start: number, passes: Pass[]}[]} lists
 * @property {number} end
 * @property {number | null} loop
 * @property {number} padding
 * @property {number[]} mirrors
 * @property {number[][]} rays
 */
/** @typedef {{picture: number, region: number[], matrix: number[], until: number}} Frame */
/** @typedef {{kind: "point" | "polygon" | "polyline", points: number[][], name: string, type: string, properties: Properties}} Shape */
/** @typedef {{tileset: string, id: number, flips: number, frames: Frame[], solid: boolean, properties: Properties, shapes: Shape[]}} Tile */
/** @typedef {"rect" | "ellipse"} Form */
/**
 * @typedef {{kind: "sprite", blend: string, frames: Frame[], once: boolean, material: Material | null,
 *   form: Form | null}} SpriteArt
 */
/** @typedef {{kind: "mesh", blend: string, picture: number, positions: number[], uvs: number[], colors: number[], tracks: Tracks}} MeshArt */
/**
 * @typedef {object} TileArt The last five lists have an entry for each filled cell.
 * @property {"tiles"} kind
 * @property {string} blend
 * @property {number[]} tileSize
 * @property {Tile[]} tiles
 * @property {number[]} cells
 * @property {number[]} columns
 * @property {number[]} rows
 * @property {number[]} x
 * @property {number[]} y
 */
/** @typedef {{kind: "emitter", blend: string, picture: number, count: number, material: Material, bounds: number[]}} EmitterArt */
/** @typedef {{kind: "patch", blend: string, box: number[], material: Material}} PatchArt */
/** @typedef {SpriteArt | MeshArt | TileArt | EmitterArt | PatchArt | {kind: "glow", blend: string}} Art */
/**
 * @typedef {object} Occluder
 * @property {number[][][]} outlines Clockwise. Two points make a segment.
 * @property {"wall" | "convex" | "concave" | "traced"} rule
 * @property {number | null} height
 * @property {boolean} repeats
 * @property {Tracks} tracks
 */
/**
 * @typedef {object} Light The fields are the editor's.
 * @property {"point" | "sun"} kind
 * @property {"illuminate" | "glow" | "punch"} mode
 * @property {string[]} layers The ids of those that it lights.
 * @property {number[]} color
 * @property {number} intensity
 * @property {number} radius
 * @property {number} falloff
 * @property {number} inner
 * @property {number} cone
 * @property {number} coneSoftness
 * @property {boolean} shadows
 * @property {number} shadowSoftness
 * @property {number} shadowStrength
 * @property {number} height
 * @property {number} elevation
 * @property {number[]} span From one end of an area light's strip to the other.
 * @property {number} samples
 * @property {number[][]} flicker Cosine waves that add up to its power: an amplitude, a rate and a phase.
 * @property {number | null} picture
 * @property {Occluder[]} occluders
 * @property {boolean} repeats
 * @property {Tracks} tracks
 */
/** @typedef {{blend: string, bounds: number[], filters: Chain | null, clip: number[] | null, mask: string | null, invertMask: boolean, tracks: Tracks}} Group */
/** @typedef {{kind: string, type: string, size: number[], anchor: number[], points: number[][]}} Marker */
/**
 * @typedef {object} Entity Change a field, and the next frame follows, unless a track moves that field.
 * @property {string} id
 * @property {string} name
 * @property {number[]} position In its parent's space.
 * @property {number} rotation
 * @property {number[]} scale
 * @property {number} skew
 * @property {boolean} visible
 * @property {number} alpha
 * @property {number[]} tint RGBA.
 * @property {number} depth
 * @property {number} zIndex Siblings are drawn by `depth`, then by this, and then in a y-sorted layer by y.
 * @property {Art[]} art
 * @property {number} emission
 * @property {Light | null} light
 * @property {Sound | null} sound
 * @property {Occluder | null} occluder
 * @property {Group | null} group
 * @property {boolean} isMask
 * @property {(Marker & {tracks: Tracks}) | null} marker
 * @property {Properties} properties
 * @property {Properties} components
 * @property {Entity[]} children
 * @property {Tracks} tracks
 */
/**
 * @typedef {object} Layer
 * @property {string} id
 * @property {string} name
 * @property {boolean} visible
 * @property {"world" | "screen"} space
 * @property {number[]} parallax
 * @property {number[]} offset
 * @property {number[]} repeat
 * @property {number} alpha
 * @property {number[]} tint
 * @property {string} blend
 * @property {"full" | "noShadows" | "ambient" | "none"} lighting
 * @property {number} plane Layers with equal numbers move together.
 * @property {boolean} ySort
 * @property {Chain | null} filters
 * @property {number | null} defocus
 * @property {{picture: number, box: number[], gain: number} | null} bounce
 * @property {Properties} properties
 * @property {Entity[]} nodes
 * @property {Tracks} tracks
 */
/**
 * @typedef {object} Look
 * @property {string} name
 * @property {number[]} ambient The light where none falls.
 * @property {number} gain
 * @property {number} softness
 * @property {Material | null} fog
 * @property {Chain | null} filters
 * @property {Chain | null} post
 * @property {boolean} pastWhite
 * @property {Tracks} tracks
 */
/** @typedef {{position: number[], zoom: number, rotation: number, dolly: number, focus: number, aperture: number}} Camera */
/**
 * @typedef {object} LiveScene
 * @property {number[]} size
 * @property {number[]} background
 * @property {boolean} smooth
 * @property {boolean} pixelSnap
 * @property {number[]} parallaxOrigin
 * @property {Camera & {tracks: Tracks}} camera
 * @property {Layer[]} layers Back to front.
 * @property {Look[]} looks The first is the scene as it is saved.
 * @property {Chain[]} defocus
 * @property {Picture[]} pictures
 * @property {ShaderFacts[]} shaders
 * @property {Media[]} media
 * @property {Record<string, string>} glsl
 * @property {Properties} properties
 * @property {Tracks} tracks
 */
/** @typedef {{name: string, type: string, value: any}[]} PropertyList */
/** @typedef {{id: string, name: string, layer: string, position: number[], rotation: number, scale: number[]}} Place */
/**
 * @typedef {object} Manifest The file's root. But for `live`, it is as in a `layers` export.
 * @property {string} format
 * @property {{size: number[], background: string, scaleMode: string}} stage
 * @property {PropertyList} properties
 * @property {(Marker & Place & {properties: PropertyList})[]} markers
 * @property {LiveScene} live
 */

export {};
