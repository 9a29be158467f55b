import { IDENTITY, multiplied } from "./geometry.js";
import { localMatrix } from "./placing.js";

/** @import { Affine } from "./geometry.js" */
/** @import { Entity } from "./model.js" */

/**
 * The way down to the first entity that is wanted, which comes last.
 * @param {Entity[]} siblings @param {(entity: Entity) => boolean} wanted @returns {Entity[] | undefined}
 */
export function pathTo(siblings, wanted) {
  for (const entity of siblings) {
    if (wanted(entity)) return [entity];
    const rest = pathTo(entity.children, wanted);
    if (rest) return [entity, ...rest];
  }
}

/** From the space of a path's last entity to its layer. @type {(path: Entity[]) => Affine} */
export const matrixAlong = (path) => path.reduce((outer, entity) => multiplied(outer, localMatrix(entity)), IDENTITY);

/** Each with its descendants. @type {(siblings: Entity[]) => Entity[]} */
export const everyEntity = (siblings) => siblings.flatMap((entity) => [entity, ...everyEntity(entity.children)]);
