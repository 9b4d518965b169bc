//! The torch on each player's helmet. The player's own points where they aim.

use anydown::collision::{Collision, Ray};
use anydown::motion::{Character, Stance};
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};

use super::Avatars;
use crate::camera::View;
use crate::session::Session;
use crate::world::effects::{Shape, Sprite, Sprites};
use crate::world::figure::{BodyPose, Bone, easing, ramp};
use crate::world::glow::hdr;
use crate::world::lighting::Enclosure;
use crate::world::models::hero::TORCH_LENS;
use crate::world::visibility_of;

/// The number of torches that cast light. They are those nearest to the camera.
const LIGHT_COUNT: usize = 4;
const COLOR: Color = Color::srgb(1.0, 0.95, 0.84);
/// The distance that the light reaches, in metres.
const RANGE: f32 = 55.0;
/// The angle from the beam's axis to its edge, in radians.
const OUTER_ANGLE: f32 = 0.4;
/// The angle within which the beam has its full strength, in radians.
const INNER_ANGLE: f32 = 0.16;
/// The illuminance that the torch adapts to give whatever it points at, in lux.
const TARGET_LUX: f32 = 7000.0;
/// The least and the greatest distance that it adapts to, in metres.
const THROW_LIMITS: [f32; 2] = [1.5, 20.0];
/// The rate at which it adapts, per second.
const ADAPTATION_RATE: f32 = 6.0;
/// The distance in front of the lens at which the light is, in metres, so that it misses the wearer's weapon.
const STANDOFF: f32 = 0.5;

#[derive(Component)]
pub(super) struct Torch {
    /// The distance that the torch has adapted to, in metres.
    throw: f32,
}

/// Returns the pose of the torch on `body`.
pub(super) fn pose(
    body: &BodyPose,
    is_viewer: bool,
    character: &Character,
    view: &View,
) -> Transform {
    let lens = Transform::from_translation(body.point(Bone::Head, TORCH_LENS));
    if is_viewer && character.stance != Stance::Ragdoll {
        lens.looking_to(view.aim.direction.to_bevy(), view.transform.up())
    } else {
        lens.with_rotation(body.joint(Bone::Head).rotation)
    }
}

pub(super) fn spawn(mut commands: Commands) {
    for _ in 0..LIGHT_COUNT {
        let light = SpotLight {
            color: COLOR,
            range: RANGE,
            outer_angle: OUTER_ANGLE,
            inner_angle: INNER_ANGLE,
            ..default()
        };
        let throw = THROW_LIMITS[1];
        commands.spawn((Torch { throw }, light, Visibility::Hidden));
    }
}

pub(super) fn shine(
    session: Res<Session>,
    view: Res<View>,
    avatars: Res<Avatars>,
    enclosure: Res<Enclosure>,
    mut sprites: ResMut<Sprites>,
    mut lights: Query<(&mut Torch, &mut SpotLight, &mut Transform, &mut Visibility)>,
) {
    let mut poses = Vec::from_iter(avatars.0.values().filter_map(|avatar| avatar.torch));
    let distance = |pose: &Transform| pose.translation.distance(view.position());
    poses.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    for pose in &poses {
        let facing = pose
            .forward()
            .dot((view.position() - pose.translation).normalize_or_zero());
        let glare = Sprite::new(Shape::Flare, hdr(COLOR, 3.0, ramp(0.3, 1.0, facing)));
        sprites.billboard(glare, pose.translation + pose.forward() * 0.08, 0.3);
        if distance(pose) > 1.0 {
            let shaft = Sprite::new(Shape::Spark, hdr(COLOR, 1.6, 0.16 * enclosure.0));
            sprites.streak(
                shaft,
                pose.translation + pose.forward() * 0.1,
                pose.translation + pose.forward() * 3.0,
                0.12,
            );
        }
    }
    for (index, (mut torch, mut light, mut transform, mut visibility)) in
        lights.iter_mut().enumerate()
    {
        visibility.set_if_neq(visibility_of(index < poses.len()));
        let Some(pose) = poses.get(index) else {
            continue;
        };
        let ray = Ray::new(
            to_anydown(pose.translation),
            to_anydown(*pose.forward()),
            THROW_LIMITS[1],
        );
        let hit = session.level().world.cast(&ray, session.time());
        let clear = hit.map_or(ray.length, |hit| hit.distance);
        torch.throw +=
            (clear.max(THROW_LIMITS[0]) - torch.throw) * easing(ADAPTATION_RATE, session.dt());
        light.intensity = TARGET_LUX
            * 4.0
            * std::f32::consts::PI
            * torch.throw
            * torch.throw
            * (0.35 + 0.65 * enclosure.0);
        *transform =
            pose.with_translation(pose.translation + pose.forward() * STANDOFF.min(clear * 0.2));
    }
}
