//! The directional lights, the ambient light and the distance fog.
//!
//! In space they are the same in every scene. A trigger tagged `haze` is an atmosphere: inside it the fog
//! has the colour in the trigger's text, and the light comes from the nearest marker tagged `sun`. Indoors in a
//! heist the light that casts no shadows is dimmed, so that lamps, torches and shots light the room.

use anydown::collision::{Collision, Ray};
use anydown::scene::{Marker, Scene};
use bevy::light::{CascadeShadowConfigBuilder, GlobalAmbientLight};
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};

use super::figure::{easing, ramp};
use super::sky::SUN_DIRECTION;
use crate::base::FramePhase;
use crate::camera::View;
use crate::session::Session;

/// The settings of one directional light.
#[derive(Component, Clone, Copy)]
struct LightSettings {
    /// The direction toward the light.
    direction: Vec3,
    /// The light's colour in space.
    color: Color,
    /// The illuminance in space, in lux.
    space_lux: f32,
    /// The illuminance inside an atmosphere, in lux.
    atmosphere_lux: f32,
}

const SUN_LIGHT: LightSettings = LightSettings {
    direction: SUN_DIRECTION,
    color: Color::srgb(1.0, 0.93, 0.8),
    space_lux: 3500.0,
    atmosphere_lux: 4600.0,
};
/// Softer lights with no shadows. They come from all round, because any side of a planet may be underfoot.
const FILL_LIGHTS: [LightSettings; 3] = [
    LightSettings {
        direction: Vec3::new(-0.8, -0.55, 0.25),
        color: Color::srgb(0.65, 0.75, 1.0),
        space_lux: 1500.0,
        atmosphere_lux: 3600.0,
    },
    LightSettings {
        direction: Vec3::new(0.35, -0.4, -0.85),
        color: Color::srgb(1.0, 0.72, 0.85),
        space_lux: 1500.0,
        atmosphere_lux: 3200.0,
    },
    LightSettings {
        direction: Vec3::new(-0.3, 0.8, 0.3),
        color: Color::srgb(0.8, 0.76, 0.74),
        space_lux: 1500.0,
        atmosphere_lux: 900.0,
    },
];
const AMBIENT_COLOR: Color = Color::srgb(0.76, 0.76, 1.0);
/// The brightness of the ambient light in space, in cd/m².
const SPACE_AMBIENT: f32 = 560.0;
/// The brightness of the ambient light inside an atmosphere, in cd/m².
const ATMOSPHERE_AMBIENT: f32 = 340.0;

/// The depth inside its edge at which an atmosphere has its full effect, in metres.
const ATMOSPHERE_FADE_DEPTH: f32 = 22.0;
/// The largest diameter that the fog's density is worked out for, in metres. An atmosphere may be endless.
const MAX_ATMOSPHERE_DIAMETER: f32 = 1e4;
/// The opacity of the fog across an atmosphere's whole diameter, from 0 to 1.
const FOG_OPACITY: f32 = 0.36;
/// The brightness of the fog, as a multiple of the haze's colour.
const FOG_BRIGHTNESS: f32 = 1.3;

/// The angle that a sun must move through before the light follows it, in radians. Shadows crawl while it turns.
const SUN_DEAD_ZONE: f32 = 0.2;
/// The rate at which the lights approach their target rotation, per second.
const TURN_RATE: f32 = 1.5;
/// The least speed at which the lights turn, in radians a second, so that they arrive.
const MIN_TURN_SPEED: f32 = 0.02;
/// The offset of the sun's direction inside an atmosphere, so that upright walls cast shadows.
const SUN_SLANT: Vec3 = Vec3::new(0.3, -0.16, 0.0);
/// The far end of the sharper shadow cascade, in metres.
const NEAR_SHADOW_DISTANCE: f32 = 24.0;
/// The distance beyond which there are no shadows, in metres.
const MAX_SHADOW_DISTANCE: f32 = 130.0;

/// The distance within which a wall counts toward being indoors, in metres.
const ROOM_SIZE: f32 = 45.0;
/// The fraction of the fill and ambient light that is left indoors.
const INDOOR_LIGHT: f32 = 0.55;
/// The rate at which the light changes on going in or out, per second.
const ENCLOSURE_RATE: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Enclosure>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (measure_enclosure, update)
                .chain()
                .in_set(FramePhase::DrawWorld),
        );
}

/// How far the camera is indoors, from 0 to 1.
#[derive(Resource, Default)]
pub(super) struct Enclosure(pub(super) f32);

/// Casts a ray toward each corner of a cube round the player's axes. Indoors, nearly all of them hit.
fn measure_enclosure(
    session: Res<Session>,
    view: Res<View>,
    mut enclosure: ResMut<Enclosure>,
    mut run_id: Local<u64>,
) {
    let rotation = session.local_character().rotation();
    let is_blocked = |corner: &u32| {
        let direction = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
        let direction =
            anydown::glam::Vec3::from(direction) * anydown::glam::Vec3::new(0.5, 1.0, 0.5);
        let ray = Ray::new(
            to_anydown(view.position()),
            rotation * direction.normalize(),
            ROOM_SIZE,
        );
        session.level().world.cast(&ray, session.time()).is_some()
    };
    let mut target = 0.0;
    if !session.is_sandbox() {
        target = ramp(5.0, 7.0, (0..8).filter(is_blocked).count() as f32);
    }
    let is_new_game = std::mem::replace(&mut *run_id, session.run_id()) != session.run_id();
    let fraction = if is_new_game {
        1.0
    } else {
        easing(ENCLOSURE_RATE, session.dt())
    };
    enclosure.0 += (target - enclosure.0) * fraction;
}

/// The marker of the only light that casts shadows.
#[derive(Component)]
pub(crate) struct Sun;

/// The atmosphere around the camera.
struct Atmosphere {
    /// The strength of its effect, from 0 at its edge to 1.
    strength: f32,
    /// Its largest extent, in metres.
    diameter: f32,
    haze_color: Color,
    sun_color: Color,
    to_sun: Vec3,
}

fn parse_color(text: &str) -> Option<Color> {
    let color: anydown::scene::Color = text.parse().ok()?;
    Some(color.to_bevy())
}

impl Atmosphere {
    /// Returns the atmosphere that contains `position`, or `None` in space.
    fn at(position: Vec3, scene: &Scene, time: f64) -> Option<Self> {
        let point = to_anydown(position);
        let trigger = scene
            .triggers
            .iter()
            .find(|trigger| trigger.tag == "haze" && trigger.contains(point, time))?;
        let local_point = trigger.placement.at_time(time).pose.to_local(point);
        let depth = -trigger.shape.distance(local_point).distance;
        let distance_to = |marker: &Marker| marker.position(time).distance(point);
        let sun = scene
            .markers
            .iter()
            .filter(|marker| marker.tag == "sun")
            .min_by(|a, b| distance_to(a).total_cmp(&distance_to(b)));
        Some(Self {
            strength: (depth / ATMOSPHERE_FADE_DEPTH).min(1.0),
            diameter: trigger
                .shape
                .bounds()
                .size()
                .max_element()
                .clamp(1.0, MAX_ATMOSPHERE_DIAMETER),
            haze_color: parse_color(&trigger.text)?,
            sun_color: sun
                .and_then(|sun| parse_color(&sun.text))
                .unwrap_or(SUN_LIGHT.color),
            to_sun: sun.map_or(SUN_DIRECTION, |sun| {
                (sun.position(time).to_bevy() - position).normalize_or(SUN_DIRECTION)
            }),
        })
    }
}

/// The rotation that all the lights share, which points the main one at the nearest sun.
struct RigRotation {
    current: Quat,
    target: Quat,
}

/// Turns the lights toward the atmosphere's sun for `dt` seconds, and returns their rotation.
fn turn_rig(rig: &mut Option<RigRotation>, atmosphere: Option<&Atmosphere>, dt: f32) -> Quat {
    let unrotated = SUN_DIRECTION.normalize();
    let to_sun = atmosphere.map_or(unrotated, |atmosphere| atmosphere.to_sun);
    let rig = rig.get_or_insert_with(|| {
        let rotation = Quat::from_rotation_arc(unrotated, to_sun);
        RigRotation {
            current: rotation,
            target: rotation,
        }
    });
    let target_direction = rig.target * unrotated;
    if target_direction.angle_between(to_sun) > SUN_DEAD_ZONE || atmosphere.is_none() {
        rig.target = (Quat::from_rotation_arc(target_direction, to_sun) * rig.target).normalize();
    }
    let speed = rig.current.angle_between(rig.target) * TURN_RATE + MIN_TURN_SPEED;
    rig.current = rig.current.rotate_towards(rig.target, speed * dt);
    rig.current
}

fn spawn(mut commands: Commands) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: NEAR_SHADOW_DISTANCE,
        maximum_distance: MAX_SHADOW_DISTANCE,
        ..default()
    };
    commands.spawn((
        SUN_LIGHT,
        DirectionalLight::default(),
        cascades.build(),
        Sun,
    ));
    for settings in FILL_LIGHTS {
        commands.spawn((settings, DirectionalLight::default(), cascades.build()));
    }
}

#[expect(clippy::too_many_arguments, reason = "each is a system parameter")]
fn update(
    session: Res<Session>,
    view: Res<View>,
    time: Res<Time>,
    enclosure: Res<Enclosure>,
    mut fog: Single<&mut DistanceFog>,
    mut lights: Query<(
        &LightSettings,
        Has<Sun>,
        &mut DirectionalLight,
        &mut Transform,
    )>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut rig: Local<Option<RigRotation>>,
) {
    let atmosphere = Atmosphere::at(view.position(), &session.level().scene, session.time());
    let atmosphere = atmosphere.as_ref();
    let strength = atmosphere.map_or(0.0, |atmosphere| atmosphere.strength);
    let haze_color = atmosphere.map_or(AMBIENT_COLOR, |atmosphere| atmosphere.haze_color);
    let sun_color = atmosphere.map_or(SUN_LIGHT.color, |atmosphere| atmosphere.sun_color);
    let rig_rotation = turn_rig(&mut rig, atmosphere, time.delta_secs().max(session.dt()));
    let fill = 1.0_f32.lerp(INDOOR_LIGHT, enclosure.0);

    for (settings, is_sun, mut light, mut transform) in &mut lights {
        let atmosphere_color = if is_sun {
            sun_color.mix(&Color::WHITE, 0.55)
        } else {
            haze_color.mix(&sun_color, 0.5).mix(&Color::WHITE, 0.45)
        };
        light.color = settings.color.mix(&atmosphere_color, strength);
        light.illuminance = settings.space_lux.lerp(settings.atmosphere_lux, strength);
        let mut direction = settings.direction;
        if is_sun {
            direction += SUN_SLANT * strength;
        } else {
            light.illuminance *= fill;
        }
        let rotation = Transform::default()
            .looking_to(-direction, Vec3::X)
            .rotation;
        transform.set_if_neq(Transform::from_rotation(rig_rotation * rotation));
    }
    ambient.color = AMBIENT_COLOR.mix(&haze_color.mix(&Color::WHITE, 0.4), strength);
    ambient.brightness = SPACE_AMBIENT.lerp(ATMOSPHERE_AMBIENT, strength) * fill;

    let density = atmosphere.map_or(0.0, |atmosphere| {
        -(1.0 - FOG_OPACITY).ln() / atmosphere.diameter
    });
    fog.color = (haze_color.to_linear() * FOG_BRIGHTNESS)
        .with_alpha(strength)
        .into();
    fog.falloff = FogFalloff::Exponential { density };
}
