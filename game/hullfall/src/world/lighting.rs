//! The light, and the haze. In space they are the same in every scene. In a trigger tagged `haze` the
//! air has that colour, and the light comes from the nearest marker tagged `sun`.

use anydown::scene::Scene;
use bevy::light::{CascadeShadowConfigBuilder, GlobalAmbientLight};
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};

use crate::session::Session;
use crate::view::View;
use crate::{Phase, sky};

/// Any side of a planet may be underfoot, so softer lights with no shadows come from all round.
/// Each is the way to it, its colour, and its lux in space and in air. The first is the sun.
const LIGHTS: [(Vec3, Color, [f32; 2]); 4] = [
    (sky::SUN, Color::srgb(1.0, 0.93, 0.8), [3500.0, 4600.0]),
    (
        Vec3::new(-0.8, -0.55, 0.25),
        Color::srgb(0.65, 0.75, 1.0),
        [1500.0, 3600.0],
    ),
    (
        Vec3::new(0.35, -0.4, -0.85),
        Color::srgb(1.0, 0.72, 0.85),
        [1500.0, 3200.0],
    ),
    (
        Vec3::new(-0.3, 0.8, 0.3),
        Color::srgb(0.8, 0.76, 0.74),
        [1500.0, 900.0],
    ),
];
const AMBIENT: (Color, [f32; 2]) = (Color::srgb(0.76, 0.76, 1.0), [560.0, 340.0]);
/// Metres inside its edge over which the air thickens.
const FADE: f32 = 22.0;
/// The part of the far side of the air that its haze hides.
const VEIL: f32 = 0.36;
/// Radians that a sun must move in the sky before the light follows it. Shadows crawl while it does.
const SLACK: f32 = 0.2;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, follow.in_set(Phase::Draw));
}

/// With its index in [`LIGHTS`].
#[derive(Component)]
struct Light(usize);

/// The one light that casts shadows.
#[derive(Component)]
pub(crate) struct Sun;

/// The air at a point.
struct Air {
    /// From 0 in space to 1.
    thickness: f32,
    width: f32,
    haze: Color,
    sunlight: Color,
    to_sun: Vec3,
}

impl Air {
    fn at(eye: Vec3, scene: &Scene, time: f64) -> Option<Self> {
        let (point, color) = (to_anydown(eye), |text: &str| {
            text.parse::<anydown::scene::Color>()
                .ok()
                .map(|color| color.to_bevy())
        });
        let air = scene
            .triggers
            .iter()
            .find(|trigger| trigger.tag == "haze" && trigger.contains(point, time))?;
        let depth = -air
            .shape
            .distance(air.placement.at_time(time).pose.to_local(point))
            .distance;
        let suns = scene.markers.iter().filter(|marker| marker.tag == "sun");
        let sun = suns.min_by(|a, b| {
            a.position(time)
                .distance(point)
                .total_cmp(&b.position(time).distance(point))
        });
        Some(Self {
            thickness: (depth / FADE).min(1.0),
            width: air.shape.bounds().size().max_element().clamp(1.0, 1e4),
            haze: color(&air.text)?,
            sunlight: sun.and_then(|sun| color(&sun.text)).unwrap_or(LIGHTS[0].1),
            to_sun: sun.map_or(sky::SUN, |sun| {
                (sun.position(time).to_bevy() - eye).normalize_or(sky::SUN)
            }),
        })
    }
}

fn spawn(mut commands: Commands) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 24.0,
        maximum_distance: 130.0,
        ..default()
    };
    for index in 0..LIGHTS.len() {
        commands
            .spawn((Light(index), DirectionalLight::default(), cascades.build()))
            .insert_if(Sun, || index == 0);
    }
}

fn follow(
    (session, view, time): (Res<Session>, Res<View>, Res<Time>),
    camera: Single<(Entity, Has<DistanceFog>), With<Camera3d>>,
    mut lights: Query<(&Light, &mut DirectionalLight, &mut Transform)>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut swing: Local<Option<(Quat, Quat)>>,
    mut commands: Commands,
) {
    let air = Air::at(view.eye.translation, &session.level().scene, session.time());
    let (thickness, sun) = (
        air.as_ref().map_or(0.0, |air| air.thickness),
        sky::SUN.normalize(),
    );
    let wanted = air.as_ref().map_or(sun, |air| air.to_sun);
    let (now, goal) = swing.get_or_insert_with(|| [Quat::from_rotation_arc(sun, wanted); 2].into());
    if (*goal * sun).angle_between(wanted) > SLACK || air.is_none() {
        *goal = (Quat::from_rotation_arc(*goal * sun, wanted) * *goal).normalize();
    }
    *now = now.rotate_towards(
        *goal,
        (now.angle_between(*goal) * 1.5 + 0.02) * time.delta_secs().max(session.dt),
    );

    let (haze, sunlight) = air
        .as_ref()
        .map_or((AMBIENT.0, LIGHTS[0].1), |air| (air.haze, air.sunlight));
    for (&Light(index), mut light, mut transform) in &mut lights {
        let (way, color, lux) = LIGHTS[index];
        let indoors = if index == 0 {
            sunlight.mix(&Color::WHITE, 0.55)
        } else {
            haze.mix(&sunlight, 0.5).mix(&Color::WHITE, 0.45)
        };
        (light.color, light.illuminance) = (
            color.mix(&indoors, thickness),
            lux[0].lerp(lux[1], thickness),
        );
        // A little aslant, so that walls cast shadows.
        let way = if index == 0 {
            way + Vec3::new(0.3, -0.16, 0.0) * thickness
        } else {
            way
        };
        transform.set_if_neq(Transform::from_rotation(
            *now * Transform::default().looking_to(-way, Vec3::X).rotation,
        ));
    }
    (ambient.color, ambient.brightness) = (
        AMBIENT.0.mix(&haze.mix(&Color::WHITE, 0.4), thickness),
        AMBIENT.1[0].lerp(AMBIENT.1[1], thickness),
    );

    // Once there, the fog stays, since taking it off would compile every shader again.
    let (camera, has_fog) = *camera;
    if air.is_some() || has_fog {
        let density = air.map_or(0.0, |air| -(1.0 - VEIL).ln() / air.width);
        commands.entity(camera).insert(DistanceFog {
            color: (haze.to_linear() * 1.3).with_alpha(thickness).into(),
            directional_light_color: Color::NONE,
            falloff: FogFalloff::Exponential { density },
            ..default()
        });
    }
}
