// Procedural patterns for solids, over Bevy's standard PBR lighting. `PATTERN` selects one.

#import bevy_pbr::{
    forward_io::{VertexOutput, FragmentOutput},
    mesh_functions::get_local_from_world,
    mesh_view_bindings::{globals, view},
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
}

struct PatternUniforms {
    accent: vec4<f32>,
    // The velocity of a belt or a current, in the mesh's frame.
    flow: vec3<f32>,
    size: f32,
    glow: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> uniforms: PatternUniforms;

// How bright the accent is, relative to the base colour, when it has no colour of its own.
const DEFAULT_ACCENT_BRIGHTNESS: f32 = 0.68;
// The rim light's brightness at a grazing angle, and the exponent of its Fresnel falloff.
const RIM_STRENGTH: f32 = 0.3;
const RIM_EXPONENT: f32 = 4.0;
// The pale blue that the rim light is tinted toward, and how far, from 0 to 1.
const RIM_COLOR: vec3<f32> = vec3<f32>(0.6, 0.75, 1.0);
const RIM_TINT: f32 = 0.4;
// Lower limits that keep the antialiasing finite: on the cosine of the view angle, and on `blur`.
const MIN_VIEW_COSINE: f32 = 0.02;
const MIN_BLUR: f32 = 1e-4;

// The colours of a belt's chevrons, and of the cracks in ice and the ripples on water.
const CHEVRON_COLOR: vec3<f32> = vec3<f32>(1.0, 0.62, 0.03);
const GLINT_COLOR: vec3<f32> = vec3<f32>(0.92, 0.98, 1.0);
// How fast ripples change shape, in repeats of the pattern a second.
const RIPPLE_RATE: f32 = 0.22;

// Hashes a cell of the integer lattice to a number from 0 to 1.
fn hash_cell(cell: vec3<f32>) -> f32 {
    let index = vec3<u32>(vec3<i32>(cell));
    var bits = index.x * 0x9e3779b1u ^ index.y * 0x85ebca77u ^ index.z * 0xc2b2ae3du;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 13u)) & 0xffffu) / 65535.0;
}

// Value noise from 0 to 1: the smooth interpolation of the hashes at the corners of a cell.
fn value_noise(p: vec3<f32>) -> f32 {
    let cell = floor(p);
    let t = smoothstep(vec3(0.0), vec3(1.0), p - cell);
    var sum = 0.0;
    for (var i = 0u; i < 8u; i++) {
        let corner = vec3(f32(i & 1u), f32((i >> 1u) & 1u), f32(i >> 2u));
        let weight = mix(1.0 - t, t, corner);
        sum += hash_cell(cell + corner) * weight.x * weight.y * weight.z;
    }
    return sum;
}

// Steps from 0 to 1 as `value` crosses zero, over a width of `blur`.
fn antialiased_step(value: f32, blur: f32) -> f32 {
    return clamp(0.5 + value / blur, 0.0, 1.0);
}

// Projects `p` along the axis that is nearest to `normal`. The weights break ties at 45 degrees.
fn box_projection(p: vec3<f32>, normal: vec3<f32>) -> vec2<f32> {
    let n = abs(normal) * vec3(1.0, 1.02, 1.01);
    return select(select(p.xy, p.zy, n.x > n.z), p.xz, n.y > max(n.x, n.z));
}

// Each pattern returns the weight of the accent colour at `p`, which is measured in repeats of the
// pattern. `blur` is the width of a pixel in the same units.

fn checks(p: vec2<f32>, blur: f32) -> f32 {
    let wave = clamp((abs(fract(p * 0.5 + 0.5) - 0.5) - 0.25) * 4.0 / blur, vec2(-1.0), vec2(1.0));
    return 0.5 + 0.5 * wave.x * wave.y;
}

fn tiles(p: vec2<f32>, blur: f32) -> f32 {
    let from_middle = abs(fract(p + 0.5) - 0.5);
    let seam = antialiased_step(max(from_middle.x, from_middle.y) - 0.485, blur) * min(1.0, 0.06 / blur);
    return max(seam, hash_cell(vec3(floor(p + 0.5), 0.0)) * 0.3);
}

fn patches(p: vec3<f32>, blur: f32) -> f32 {
    let height = value_noise(p) * 0.75 + value_noise(p.yzx * 2.7 + 5.0) * 0.25;
    return (antialiased_step(height - 0.47, blur) + antialiased_step(height - 0.6, blur)) * 0.5;
}

fn bands(p: vec3<f32>, blur: f32) -> f32 {
    return antialiased_step(abs(fract(p.y + value_noise(p * 1.1) * 0.25) - 0.5) - 0.3, blur);
}

fn spots(p: vec3<f32>, blur: f32) -> f32 {
    let radius = 0.34 + 0.14 * hash_cell(floor(p));
    return antialiased_step(radius - length(fract(p) - 0.5), blur);
}

// Chevrons that point along `flow` and move with it. A face that `flow` runs into has none.
fn chevrons(p: vec3<f32>, normal: vec3<f32>, flow: vec3<f32>, blur: f32) -> f32 {
    let forward = normalize(flow);
    let side = cross(normal, forward);
    if length(side) < 0.3 {
        return 0.0;
    }
    let along = dot(p, forward) - fract(length(flow) * globals.time);
    let across = abs(fract(dot(p, normalize(side)) + 0.5) - 0.5);
    return antialiased_step(0.13 - abs(fract(along + across * 0.8) - 0.5), blur);
}

// Thin lines along one contour of the noise, which fade out once they are thinner than a pixel.
fn veins(p: vec3<f32>, width: f32, blur: f32) -> f32 {
    return antialiased_step(width - abs(value_noise(p) - 0.5), blur) * min(1.0, 3.0 * width / blur);
}

fn cracks(p: vec3<f32>, blur: f32) -> f32 {
    let frost = value_noise(p * 0.6 + 9.0) * 0.3;
    return max(frost, max(veins(p * 0.8, 0.008, blur), veins(p.zxy * 1.7 + 3.0, 0.008, blur) * 0.6));
}

fn lattice(p: vec2<f32>, blur: f32) -> f32 {
    let from_bar = abs(fract(p * 2.5) - 0.5);
    return antialiased_step(min(from_bar.x, from_bar.y) - 0.1, blur * 2.5);
}

fn ripples(p: vec3<f32>, blur: f32) -> f32 {
    let drift = vec3(globals.time * RIPPLE_RATE);
    return (veins(p + drift, 0.025, blur) + veins(p.yzx * 1.6 - drift, 0.025, blur)) * 0.16;
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    var surface = pbr_input_from_standard_material(in, is_front);
    let to_local = get_local_from_world(in.instance_index);
    let p = (to_local * in.world_position).xyz / uniforms.size;
    let normal = (to_local * vec4(in.world_normal, 0.0)).xyz;
    // The pixel width comes from the view, because some drivers get derivatives wrong along
    // multisampled edges.
    let depth = (view.clip_from_world * in.world_position).w;
    let pixel_width = 2.0 * depth / (view.clip_from_view[1][1] * view.viewport.w);
    let blur = max(pixel_width / (uniforms.size * sqrt(max(dot(surface.N, surface.V), MIN_VIEW_COSINE))), MIN_BLUR);
    let base = surface.material.base_color.rgb;
    var opacity = 1.0;
    var accent_color = base * DEFAULT_ACCENT_BRIGHTNESS;
    var accent = 0.0;
#if PATTERN == 1
    accent = checks(box_projection(p, normal), blur);
#else if PATTERN == 2
    accent = tiles(box_projection(p, normal), blur);
#else if PATTERN == 3
    accent = patches(p, blur);
#else if PATTERN == 4
    accent = bands(p, blur);
#else if PATTERN == 5
    accent = spots(p, blur);
#else if PATTERN == 6
    accent = chevrons(p, normalize(normal), uniforms.flow / uniforms.size, blur);
    accent_color = CHEVRON_COLOR;
#else if PATTERN == 7
    accent = cracks(p, blur);
    accent_color = GLINT_COLOR;
#else if PATTERN == 8
    accent = lattice(box_projection(p, normal), blur);
    accent_color = base * 0.25;
#else if PATTERN == 9
    accent = ripples(p - uniforms.flow * globals.time / uniforms.size, blur);
    accent_color = GLINT_COLOR;
    // Water hides more of what is behind it at a grazing angle.
    let grazing = pow(1.0 - saturate(dot(surface.N, surface.V)), RIM_EXPONENT);
    opacity = mix(surface.material.base_color.a, 1.0, saturate(grazing * 0.7 + accent));
#endif
    let color = mix(base, mix(accent_color, uniforms.accent.rgb, uniforms.accent.a), accent);
    surface.material.base_color = vec4(color, opacity);

    // A pale rim light, like a planet's atmosphere, makes a dark side stand out against the sky.
    let rim = pow(1.0 - saturate(dot(surface.N, surface.V)), RIM_EXPONENT) * RIM_STRENGTH;
    let emission = color * uniforms.glow + mix(color, RIM_COLOR, RIM_TINT) * rim;
    var out: FragmentOutput;
    out.color = main_pass_post_lighting_processing(surface, apply_pbr_lighting(surface) + vec4(emission, 0.0));
    return out;
}
