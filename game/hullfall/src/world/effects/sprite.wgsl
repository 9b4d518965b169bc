// The procedural shapes of sprites. The output's alpha is premultiplied.

#import bevy_pbr::{
    forward_io::Vertex,
    mesh_view_bindings::view,
    view_transformations::direction_world_to_view,
}

const FLARE: u32 = 0u;
const SPARK: u32 = 1u;
const BEAM: u32 = 2u;
const STAR: u32 = 3u;
const WAVE: u32 = 4u;
const BUBBLE: u32 = 5u;
const SMOKE: u32 = 6u;
const FIRE: u32 = 7u;
const CRATER: u32 = 8u;

// How much of the scene a light hides, from 0 to 1. With none, its colour would wash out against snow or sky.
const LIGHT_COVERAGE: f32 = 0.6;
// The distances from the camera between which a sprite fades in, in metres, so that none blinds the player.
const LIGHT_FADE: vec2<f32> = vec2<f32>(0.4, 1.8);
const SMOKE_FADE: vec2<f32> = vec2<f32>(0.7, 2.6);
const SOOT: vec3<f32> = vec3<f32>(0.012, 0.011, 0.014);

struct Varyings {
    @builtin(position) clip_position: vec4<f32>,
    @location(0) from_camera: vec3<f32>,
    // The position in the quad, from -1 to 1.
    @location(1) point: vec2<f32>,
    // The height over the floor, which is 1 where the sprite has faded in.
    @location(2) clearance: f32,
    @location(3) @interpolate(flat) color: vec4<f32>,
    // The shape, the seed and the age.
    @location(4) @interpolate(flat) parameters: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    var out: Varyings;
    out.clip_position = view.clip_from_view * vec4(direction_world_to_view(in.position), 1.0);
    out.from_camera = in.position;
    out.point = in.uv;
    out.clearance = in.tangent.w;
    out.color = in.color;
    out.parameters = in.tangent.xyz;
    return out;
}

fn hash(cell: vec2<f32>) -> f32 {
    let index = vec2<u32>(vec2<i32>(cell));
    var bits = (index.x * 0x9e3779b1u) ^ (index.y * 0x85ebca77u);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 13u)) & 0xffffu) / 65535.0;
}

// Value noise, from 0 to 1.
fn noise(p: vec2<f32>) -> f32 {
    let cell = floor(p);
    let t = smoothstep(vec2(0.0), vec2(1.0), p - cell);
    let below = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), t.x);
    let above = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + vec2(1.0, 1.0)), t.x);
    return mix(below, above, t.y);
}

// Light of this strength, which turns white as `heat` rises from 0 to 1.
fn light(color: vec3<f32>, strength: f32, heat: f32) -> vec4<f32> {
    let white = vec3(max(color.r, max(color.g, color.b)));
    return vec4(mix(color, white, saturate(heat)) * strength * strength, saturate(strength) * LIGHT_COVERAGE);
}

fn over(color: vec3<f32>, opacity: f32) -> vec4<f32> {
    return vec4(color * opacity, opacity);
}

// The distance from the nearest edge of a grid of hexagons, from 0 to 0.5.
fn hexagons(p: vec2<f32>) -> f32 {
    let period = vec2(1.0, 1.732);
    let a = abs((fract(p / period) - 0.5) * period);
    let b = abs((fract(p / period + 0.5) - 0.5) * period);
    let nearest = select(b, a, dot(a, a) < dot(b, b));
    return 0.5 - max(nearest.x, dot(nearest, period * 0.5));
}

// Smoke, or fire that cools into smoke. Both are noise that erodes as it ages, and is lit from the top of the screen.
fn cloud(p: vec2<f32>, color: vec3<f32>, seed: vec2<f32>, age: f32, is_fire: bool) -> vec4<f32> {
    let churn = p * 2.1 + seed + vec2(0.0, age * 0.9);
    let lumps = noise(churn);
    let density = (1.0 - dot(p, p)) * (0.25 + 0.75 * lumps + 0.35 * noise(churn * 2.6 - age));
    let opacity = smoothstep(0.12 + 0.4 * age * age, 0.5 + 0.5 * age, density);
    let shade = 0.72 + 0.3 * p.y + 0.9 * (lumps - noise(churn + vec2(-0.15, 0.3)));
    if is_fire {
        let heat = saturate(density * 1.25 - age * 1.5 + 0.1);
        let flame = light(color, heat * 1.3, heat * heat - 0.45).rgb;
        return over(SOOT * 3.0 * max(shade, 0.2) + flame, opacity);
    }
    return over(color * max(shade, 0.3), opacity);
}

fn shade(shape: u32, p: vec2<f32>, color: vec3<f32>, seed: vec2<f32>, age: f32) -> vec4<f32> {
    let radius = length(p);
    let inside = saturate(1.0 - radius);
    let outward = p / max(radius, 1e-4);
    switch shape {
        case FLARE: {
            return light(color, inside * inside * 1.5, inside * 3.0 - 2.0);
        }
        case SPARK: {
            let along = smoothstep(-1.0, 0.7, p.x) * (1.0 - smoothstep(0.7, 1.0, p.x));
            let strength = saturate(1.0 - abs(p.y) / (0.35 + 0.65 * along)) * sqrt(along);
            return light(color, strength * 1.25, strength * 2.0 - 1.3);
        }
        case BEAM: {
            let strength = 1.0 - abs(p.y);
            return light(color, strength, strength * 4.0 - 3.3);
        }
        case STAR: {
            let points = noise(outward * 3.3 + seed);
            let strength = saturate(1.0 - radius / (0.22 + 0.78 * points * points));
            return light(color, strength * 1.6 + inside * inside * 0.4, strength * 2.0 - 0.7);
        }
        case WAVE: {
            let tufts = noise(outward * 4.0 + seed);
            let streaks = noise(outward * 19.0 + seed + radius * 0.8);
            let behind = 0.9 + 0.09 * tufts - radius;
            let depth = (0.03 + 0.2 * streaks * streaks) * (1.25 - 0.7 * age);
            let front = smoothstep(0.0, 0.035, behind) * exp(-max(behind, 0.0) / depth);
            return light(color, front * (0.55 + 0.95 * tufts), front * 2.0 - 1.3);
        }
        case BUBBLE: {
            let facing = sqrt(max(1.0 - radius * radius, 0.0));
            let seams = 1.0 - smoothstep(0.0, 0.09, hexagons(p * 7.0 / (1.0 + facing) + vec2(0.0, age * 1.732)));
            let rim = pow(1.0 - facing, 2.0);
            return light(color, (0.1 + rim * 0.9 + seams * (0.16 + rim * 0.5)) * saturate(inside * 50.0), rim - 0.6);
        }
        case SMOKE, FIRE: {
            return cloud(p, color, seed, age, shape == FIRE);
        }
        case CRATER: {
            let wobble = noise(p * 6.0 + seed);
            let spokes = abs(noise(outward * 2.6 + seed + wobble * 0.45) - 0.5) * (0.25 + radius);
            let plates = abs(noise(p * 3.4 - seed) - 0.5) + radius * 0.07;
            let crack = 1.0 - smoothstep(0.0, 0.06 * inside + 1e-4, min(spokes, plates * 0.8));
            let scorch = saturate(smoothstep(0.1, 0.85, inside * (0.6 + 0.8 * wobble)) * 0.72 + crack * 0.8);
            let heat = crack * saturate(inside * 1.6 - age * 3.5);
            return over(SOOT, scorch * saturate(inside * 12.0)) + vec4(color * heat, 0.0);
        }
        default: {
            return over(color, smoothstep(0.0, 0.7, inside));
        }
    }
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let shape = u32(in.parameters.x + 0.5);
    let seed = in.parameters.y * vec2(371.0, 113.0) + 40.0;
    let near = select(LIGHT_FADE, SMOKE_FADE, shape == SMOKE || shape == FIRE || shape == WAVE);
    let fade = smoothstep(near.x, near.y, length(in.from_camera)) * smoothstep(0.0, 1.0, in.clearance);
    return shade(shape, in.point, in.color.rgb, seed, in.parameters.z) * in.color.a * fade;
}
