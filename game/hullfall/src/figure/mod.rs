//! The player's figure: a small astronaut, built and animated in code.

mod animation;
mod model;

use anydown::Pose;
use anydown::motion::{ControllerKind, Stance};
use anydown_rapier::Part;
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use self::animation::Animation;
use self::model::{Lamps, Limb, Prop, Root};
use crate::session::Session;
use crate::view::View;
use crate::{Phase, palette};

/// Nearer to the camera than this many metres, the figure would fill the view.
const TOO_NEAR: f32 = 1.25;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, model::spawn)
        .add_systems(Update, (pose, show_props, light_lamps).in_set(Phase::Draw));
}

fn pose(
    session: Res<Session>,
    view: Res<View>,
    mut animation: Local<Animation>,
    root: Single<(&mut Transform, &mut Visibility), With<Root>>,
    mut limbs: Query<(&Limb, &mut Transform), Without<Root>>,
) {
    let (character, player) = (session.character(), session.game.player());
    let posture = session.posture(&animation.advance(&character, player, &session.events, session.dt));
    // The root stands at the feet, so that scaling it squashes the figure toward the ground.
    let feet = Pose { position: character.position, rotation: character.rotation() };
    let stretch = 1.0 + animation.stretch() * (1.0 - player.limpness());
    let (mut transform, mut visibility) = root.into_inner();
    let size = player.settings().height / model::HEIGHT;
    *transform = feet.to_bevy().with_scale(Vec3::new(stretch.powf(-0.5), stretch, stretch.powf(-0.5)) * size);
    let is_in_the_way = view.is_first_person()
        || view.eye.translation.distance(posture[Part::Head].position.to_bevy()) < TOO_NEAR;
    visibility.set_if_neq(if is_in_the_way { Visibility::Hidden } else { Visibility::Inherited });
    for (Limb(part), mut transform) in &mut limbs {
        let Pose { position, rotation } = posture[*part];
        *transform =
            Pose { position: feet.to_local(position) / size, rotation: feet.rotation.conjugate() * rotation }
                .to_bevy();
    }
}

fn show_props(session: Res<Session>, mut props: Query<(&Prop, &mut Visibility)>) {
    let player = session.game.player();
    let in_use: Option<ControllerKind> =
        (player.character.stance != Stance::Ragdoll).then(|| player.controller());
    for (Prop(controller), mut visibility) in &mut props {
        visibility.set_if_neq(if in_use == Some(*controller) {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}

/// The suit's lamps take the colour of the active power.
fn light_lamps(
    session: Res<Session>,
    lamps: Res<Lamps>,
    mut shown: Local<Color>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let color = palette::of_power(session.game.player().character.powers.active());
    if std::mem::replace(&mut *shown, color) != color
        && let Some(mut material) = materials.get_mut(&lamps.0)
    {
        *material = palette::shining(color, 3.0);
    }
}
