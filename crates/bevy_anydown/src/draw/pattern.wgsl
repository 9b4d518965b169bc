#import bevy_pbr::{
    forward_io::{VertexOutput, FragmentOutput},
    mesh_functions::get_local_from_world,
    mesh_view_bindings::view,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
}

struct Painted {
    accent: vec4<f32>,
    size: f32,
    glow: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> painted: Painted;

// Each pattern gives the part of the accent colour at `p`, which is measured in repeats.
// `blur` is the width of a pixel in the same units.

fn scatter(cell: vec3<f32>) -> f32 {
    let whole = vec3<u32>(vec3<i32>(cell));
    var bits = whole.x * 0x9e3779b1u ^ whole.y * 0x85ebca77u ^ whole.z * 0xc2b2ae3du;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 13u)) & 0xffffu) / 65535.0;
}

fn noise(p: vec3<f32>) -> f32 {
    let cell = floor(p);
    let t = smoothstep(vec3(0.0), vec3(1.0), p - cell);
    var sum = 0.0;
    for (var i = 0u; i < 8u; i++) {
        let corner = vec3(f32(i & 1u), f32((i >> 1u) & 1u), f32(i >> 2u));
        let weight = mix(1.0 - t, t, corner);
        sum += scatter(cell + corner) * weight.x * weight.y * weight.z;
    }
    return sum;
}

fn edge(value: f32, blur: f32) -> f32 {
    return clamp(0.5 + value / blur, 0.0, 1.0);
}

// The two coordinates along the face that the surface is most like.
fn along_face(p: vec3<f32>, normal: vec3<f32>) -> vec2<f32> {
    let n = abs(normal) * vec3(1.0, 1.02, 1.01);
    return select(select(p.xy, p.zy, n.x > n.z), p.xz, n.y > max(n.x, n.z));
}

fn checks(p: vec2<f32>, blur: f32) -> f32 {
    let wave = clamp((abs(fract(p * 0.5 + 0.5) - 0.5) - 0.25) * 4.0 / blur, vec2(-1.0), vec2(1.0));
    return 0.5 + 0.5 * wave.x * wave.y;
}

fn tiles(p: vec2<f32>, blur: f32) -> f32 {
    let from_middle = abs(fract(p + 0.5) - 0.5);
    let seam = edge(max(from_middle.x, from_middle.y) - 0.485, blur) * min(1.0, 0.06 / blur);
    return max(seam, scatter(vec3(floor(p + 0.5), 0.0)) * 0.3);
}

fn patches(p: vec3<f32>, blur: f32) -> f32 {
    let height = noise(p) * 0.75 + noise(p.yzx * 2.7 + 5.0) * 0.25;
    return (edge(height - 0.47, blur) + edge(height - 0.6, blur)) * 0.5;
}

fn bands(p: vec3<f32>, blur: f32) -> f32 {
    return edge(abs(fract(p.y + noise(p * 1.1) * 0.25) - 0.5) - 0.3, blur);
}

fn spots(p: vec3<f32>, blur: f32) -> f32 {
    let radius = 0.34 + 0.14 * scatter(floor(p));
    return edge(radius - length(fract(p) - 0.5), blur);
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    var surface = pbr_input_from_standard_material(in, is_front);
    let to_local = get_local_from_world(in.instance_index);
    let p = (to_local * in.world_position).xyz / painted.size;
    let normal = (to_local * vec4(in.world_normal, 0.0)).xyz;
    // From the view and not from derivatives, which some drivers get wrong along multisampled edges.
    let depth = (view.clip_from_world * in.world_position).w;
    let pixel = 2.0 * depth / (view.clip_from_view[1][1] * view.viewport.w);
    let blur = max(pixel / (painted.size * sqrt(max(dot(surface.N, surface.V), 0.02))), 1e-4);
    var accent = 0.0;
#if PATTERN == 1
    accent = checks(along_face(p, normal), blur);
#else if PATTERN == 2
    accent = tiles(along_face(p, normal), blur);
#else if PATTERN == 3
    accent = patches(p, blur);
#else if PATTERN == 4
    accent = bands(p, blur);
#else if PATTERN == 5
    accent = spots(p, blur);
#endif
    let base = surface.material.base_color.rgb;
    let color = mix(base, mix(base * 0.68, painted.accent.rgb, painted.accent.a), accent);
    surface.material.base_color = vec4(color, 1.0);

    // A pale rim, like air round a planet, sets a dark side off against the sky.
    let rim = pow(1.0 - saturate(dot(surface.N, surface.V)), 4.0) * 0.3;
    let shine = color * painted.glow + mix(color, vec3(0.6, 0.75, 1.0), 0.4) * rim;
    var out: FragmentOutput;
    out.color = main_pass_post_lighting_processing(surface, apply_pbr_lighting(surface) + vec4(shine, 0.0));
    return out;
}
