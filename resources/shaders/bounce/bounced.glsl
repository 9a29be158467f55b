// bounced() is the light that reaches this pixel from walls and from emissive art.
uniform sampler2D uBounce;
uniform vec4 uBounceLookup;
uniform float uBounceGain;

vec3 bounced() {
    return uBounceGain * texture(uBounce, gl_FragCoord.xy * uBounceLookup.xy + uBounceLookup.zw).rgb;
}
