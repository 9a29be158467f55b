uniform sampler2D uMap;
uniform vec2 uMapSize, uScale, uOffset;

vec4 apply() {
    vec4 map = texture(uMap, (scenePosition() - uOffset) / uMapSize);
    vec2 move = max((map.rg * 255.0 - 128.0 * map.a) / 127.0, -1.0);
    return source(onGrid(move * uScale));
}
