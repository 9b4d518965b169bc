//! Each player's figure: a small astronaut, built and animated in code.

mod animation;
mod model;

use std::collections::BTreeMap;

use anydown::Pose;
use anydown::motion::Stance;
use anydown_rapier::Part;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::PlayerId;

pub(crate) use self::animation::{Animation, Bearing, Cue};
pub(crate) use self::model::HEIGHT;

use self::model::Model;
use crate::session::{Session, Shown};
use crate::view::View;
use crate::{Phase, palette};

/// Nearer to the camera than this many metres, a figure would fill the view.
const TOO_NEAR: f32 = 1.25;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Troupe>().add_systems(
        Update,
        (cast, pose)
            .chain()
            .in_set(Phase::Follow)
            .after(crate::view::follow),
    );
}

struct Member {
    model: Model,
    animation: Animation,
    lamp_color: Color,
    /// Its right forearm, unless it is out of sight.
    forearm: Option<Transform>,
    /// Where its mark of "down" is.
    mark: Vec3,
}

#[derive(Resource, Default)]
pub(crate) struct Troupe(BTreeMap<PlayerId, Member>);

impl Troupe {
    /// The point over a player's head at which to name them.
    pub(crate) fn mark(&self, player: PlayerId) -> Option<Vec3> {
        self.0.get(&player).map(|member| member.mark)
    }

    /// What a player's weapon is fixed to, unless their figure is out of sight.
    pub(crate) fn forearm(&self, player: PlayerId) -> Option<Transform> {
        self.0.get(&player)?.forearm
    }
}

/// Makes a figure for each player who has come, and takes away those of any who have gone.
fn cast(
    session: Res<Session>,
    mut troupe: ResMut<Troupe>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (_, Member { model, .. }) in troupe.0.extract_if(.., |&id, _| {
        session.figures().all(|shown| shown.figure.id != id)
    }) {
        [model.root, model.arrow, model.tether]
            .into_iter()
            .for_each(|entity| commands.entity(entity).despawn());
    }
    for Shown { figure, .. } in session.figures() {
        let member = troupe.0.entry(figure.id).or_insert_with(|| {
            let model = model::spawn(
                palette::of_player(figure.id),
                &mut commands,
                &mut meshes,
                &mut materials,
            );
            Member {
                model,
                animation: Animation::default(),
                lamp_color: Color::NONE,
                forearm: None,
                mark: Vec3::ZERO,
            }
        });
        // The suit's lamps take the colour of the active power.
        let color = palette::of_power(figure.power);
        if std::mem::replace(&mut member.lamp_color, color) != color {
            _ = materials.insert(&member.model.lamps, palette::shining(color, 3.0));
        }
    }
}

fn bearing(session: &Session, view: &View, shown: &Shown<'_>) -> Bearing {
    let (id, up) = (shown.figure.id, shown.character().up);
    match session.heist() {
        None => Bearing::Easy,
        Some(outlook) if crate::raid::is_carrying(outlook, id) => Bearing::Carrying,
        Some(_) if id == session.me().id => {
            Bearing::Aiming(view.aim.dot(up).clamp(-1.0, 1.0).asin().to_degrees())
        }
        Some(_) => Bearing::Aiming(0.0),
    }
}

fn rod(from: Vec3, to: Vec3) -> Transform {
    let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    Transform {
        translation: from.midpoint(to),
        rotation,
        scale: Vec3::new(1.0, from.distance(to), 1.0),
    }
}

fn pose(
    session: Res<Session>,
    view: Res<View>,
    mut troupe: ResMut<Troupe>,
    mut placed: Query<(&mut Transform, &mut Visibility)>,
) {
    let mut show = |entity: Entity, at: Option<Transform>| {
        let Ok((mut transform, mut visibility)) = placed.get_mut(entity) else {
            return;
        };
        visibility.set_if_neq(if at.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        *transform = at.unwrap_or(*transform);
    };
    for shown in session.figures() {
        let (character, player, is_me) = (
            shown.character(),
            &shown.figure.actor,
            shown.figure.id == session.me().id,
        );
        let Some(Member {
            model,
            animation,
            forearm,
            mark,
            ..
        }) = troupe.0.get_mut(&shown.figure.id)
        else {
            continue;
        };
        let posture = shown.posture(&animation.advance(
            &character,
            &Cue::of(player, bearing(&session, &view, &shown)),
            session.dt,
        ));
        // The root stands at the feet, so that scaling it squashes the figure toward the ground.
        let feet = Pose {
            position: character.position,
            rotation: character.rotation(),
        };
        let (stretch, size) = (
            1.0 + animation.stretch() * (1.0 - player.limpness()),
            player.settings().height / model::HEIGHT,
        );
        let is_in_the_way = (is_me && view.is_first_person() && !session.is_watching())
            || view
                .eye
                .translation
                .distance(posture[Part::Head].position.to_bevy())
                < TOO_NEAR;
        *forearm = (!is_in_the_way).then(|| posture[Part::RightForearm].to_bevy());
        let scale = Vec3::new(stretch.powf(-0.5), stretch, stretch.powf(-0.5)) * size;
        show(
            model.root,
            (!is_in_the_way).then(|| feet.to_bevy().with_scale(scale)),
        );
        for (&part, &limb) in Part::ALL.iter().zip(&model.limbs) {
            let Pose { position, rotation } = posture[part];
            show(
                limb,
                Some(
                    Pose {
                        position: feet.to_local(position) / size,
                        rotation: feet.rotation.conjugate() * rotation,
                    }
                    .to_bevy(),
                ),
            );
        }
        for (controller, prop) in model.props {
            show(
                prop,
                (character.stance != Stance::Ragdoll && controller == player.controller())
                    .then_some(Transform::IDENTITY),
            );
        }

        let (middle, up) = (
            posture[Part::Chest].position.to_bevy(),
            (-character.gravity).normalize_or(character.up).to_bevy(),
        );
        // A far teammate's mark grows, so that it can still be read.
        let growth = (view.eye.translation.distance(middle) / 12.0).max(1.0);
        *mark = middle + up * (1.1 + 0.3 * growth);
        let arrow = Transform {
            translation: *mark,
            rotation: Quat::from_rotation_arc(Vec3::Y, up),
            scale: Vec3::splat(growth),
        };
        show(model.arrow, (!is_me).then_some(arrow));
        show(
            model.tether,
            shown
                .figure
                .anchor
                .map(|anchor| rod(middle, anchor.to_bevy())),
        );
    }
}
