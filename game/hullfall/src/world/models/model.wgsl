// Draws every model, rigid or skinned. `material.rs` says what is in the vertices and in the tag.

#import bevy_pbr::{
    forward_io::Vertex,
    mesh_bindings::mesh,
    mesh_functions,
    mesh_view_bindings::view,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::{pbr_input_new, STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT},
    skinning,
    view_transformations::position_world_to_clip,
}

const ROLE_TRIM: f32 = 1.0;
const ROLE_LAMP: f32 = 2.0;
const ROLE_OUTLINE: f32 = 3.0;

// The width of an outline, as a fraction of the view's height.
const OUTLINE_WIDTH: f32 = 0.0019;
// The distance by which an outline is pushed behind its figure, in widths, so that only the silhouette has one.
const OUTLINE_SETBACK: f32 = 7.0;
const OUTLINE_COLOR: vec3<f32> = vec3<f32>(0.004, 0.003, 0.008);
// The distances between which a highlighted figure fades into one flat colour, in metres.
const HIGHLIGHT_NEAR: f32 = 14.0;
const HIGHLIGHT_FAR: f32 = 48.0;
// The fraction of its own colour that a surface emits, which keeps it visible in the dark.
const SELF_ILLUMINATION: f32 = 0.2;
// The number of blotches of grime in a metre.
const GRIME_FREQUENCY: f32 = 11.0;

struct Varyings {
    @builtin(position) clip_position: vec4<f32>,
    @location(0) world_position: vec4<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) rest_position: vec3<f32>,
    @location(3) color: vec3<f32>,
    // The roughness, the sheen, the glow and the role.
    @location(4) @interpolate(flat) finish: vec4<f32>,
    @location(5) @interpolate(flat) instance: u32,
}

fn unpack_color(bits: u32) -> vec3<f32> {
    return pow(vec3<f32>(vec3(bits, bits >> 4u, bits >> 8u) & vec3(15u)) / 15.0, vec3(2.2));
}

@vertex
fn vertex(in: Vertex) -> Varyings {
#ifdef SKINNED
    let world_from_local = skinning::skin_model(in.joint_indices, in.joint_weights, in.instance_index);
#else
    let world_from_local = mesh_functions::get_world_from_local(in.instance_index);
#endif
    var out: Varyings;
    out.normal = normalize((world_from_local * vec4(in.normal, 0.0)).xyz);
    var position = (world_from_local * vec4(in.position, 1.0)).xyz;
    if in.uv_b.y == ROLE_OUTLINE {
        let from_camera = position - view.world_position;
        let width = OUTLINE_WIDTH * 2.0 * length(from_camera) / view.clip_from_view[1][1];
        position += (out.normal + normalize(from_camera) * OUTLINE_SETBACK) * width;
    }
    out.world_position = vec4(position, 1.0);
    out.clip_position = position_world_to_clip(position);
    out.rest_position = in.position;
    out.finish = vec4(in.uv, in.uv_b);
    out.instance = in.instance_index;

    let tag = mesh_functions::get_tag(in.instance_index);
    out.color = in.color.rgb;
    if in.uv_b.y == ROLE_TRIM {
        out.color *= unpack_color(tag);
    } else if in.uv_b.y == ROLE_LAMP {
        let charge = f32((tag >> 27u) & 15u) / 15.0;
        out.color *= unpack_color(tag >> 12u) * (1.0 + 2.5 * charge) + 0.6 * charge * charge;
    }
    return out;
}

// A sum of warped sines, from about -1 to 1.
fn blotches(p: vec3<f32>) -> f32 {
    let warped = p + sin(p.yzx * 1.7 + sin(p.zxy * 2.9));
    return dot(sin(warped), cos(warped.zxy * 1.3)) * 0.6;
}

// A made-up sky for surfaces to mirror: dark below, with a bright horizon. `height` is from -1 to 1.
fn surroundings(height: f32) -> f32 {
    return smoothstep(-0.08, 0.02, height) * (0.35 + 1.1 * exp(-5.0 * max(height, 0.0))) + 0.03;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let role = in.finish.w;
    if role == ROLE_OUTLINE {
        return vec4(OUTLINE_COLOR, 1.0);
    }
    if in.finish.z > 0.0 {
        return vec4(in.color * in.finish.z, 1.0);
    }
    let tag = mesh_functions::get_tag(in.instance);
    let is_highlighted = (tag >> 31u) == 1u;
    let to_camera = view.world_position - in.world_position.xyz;
    let normal = normalize(in.normal);
    let view_up = view.world_from_view[1].xyz;
    let sheen = in.finish.y;

    // The scene's lights come from all round, so this darkens undersides to give a model its form.
    let form = 0.85 + 0.35 * dot(normal, view_up);
    let grime = smoothstep(0.1, 0.9, blotches(in.rest_position * GRIME_FREQUENCY)) * (1.0 - sheen);
    let albedo = in.color * form * (1.0 - grime * vec3(0.16, 0.2, 0.25));

    var surface = pbr_input_new();
    surface.flags = mesh[in.instance].flags;
    surface.frag_coord = in.clip_position;
    surface.world_position = in.world_position;
    surface.world_normal = normal;
    surface.N = normal;
    surface.V = normalize(to_camera);
    surface.material.base_color = vec4(albedo * (1.0 - 0.75 * sheen), 1.0);
    surface.material.perceptual_roughness = in.finish.x;
    surface.material.flags |= select(STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT, 0u, is_highlighted);

    let rim = pow(1.0 - saturate(dot(normal, surface.V)), 3.0);
    let mirrored = surroundings(dot(reflect(-surface.V, normal), view_up));
    var color = apply_pbr_lighting(surface).rgb + albedo * SELF_ILLUMINATION + in.color * mirrored * sheen;
    if is_highlighted {
        let signal = unpack_color(tag);
        let farness = smoothstep(HIGHLIGHT_NEAR, HIGHLIGHT_FAR, length(to_camera));
        color += signal * (rim * 0.3 + select(0.0, 0.32 * form, role == ROLE_TRIM));
        color = mix(color, signal * select(0.8, 1.5, role == ROLE_TRIM), farness * 0.9);
    } else {
        color += vec3(0.1, 0.13, 0.18) * rim;
    }
    color = mix(color, vec3(2.4, 2.2, 2.0), f32((tag >> 24u) & 7u) / 7.0);
    return main_pass_post_lighting_processing(surface, vec4(color, 1.0));
}
