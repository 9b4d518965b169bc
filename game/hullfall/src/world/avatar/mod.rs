//! The avatar of each player and dummy: a small astronaut that is modelled and animated in code.

mod animation;
mod key_pose;
mod model;
mod move_poses;
mod poses;

use std::collections::BTreeMap;

use anydown::Pose;
use anydown::motion::Stance;
use anydown_rapier::Part;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::{CharacterId, PlayerId};

pub(super) use self::animation::{AnimationInput, Animator};
pub(super) use self::model::MODEL_HEIGHT;
pub(super) use self::poses::Gesture;

use self::model::Model;
use super::visibility_of;
use crate::base::{FramePhase, palette};
use crate::camera::{self, View};
use crate::session::{InterpolatedPlayer, Session};

/// The distance from the camera within which an avatar would fill the view and is hidden, in metres.
const MIN_CAMERA_DISTANCE: f32 = 1.25;
/// The distance beyond which a teammate's gravity arrow grows so that it stays readable, in metres.
const ARROW_GROWTH_DISTANCE: f32 = 12.0;
/// The height of the gravity arrow's tip over the chest, in metres.
const ARROW_CLEARANCE: f32 = 1.1;
/// Half the length of the gravity arrow before it grows, in metres.
const ARROW_HALF_LENGTH: f32 = 0.3;
/// The brightness of a suit's lamps, as a multiple of their colour.
const LAMP_BRIGHTNESS: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Avatars>().add_systems(
        Update,
        (spawn_and_despawn, animate)
            .chain()
            .in_set(FramePhase::Follow)
            .after(camera::follow),
    );
}

struct Avatar {
    model: Model,
    animator: Animator,
    lamp_color: Color,
    /// The pose of the right forearm, unless the avatar is hidden.
    weapon_socket: Option<Transform>,
    /// The position of the arrow over the head, which shows the player's gravity.
    arrow_position: Vec3,
}

#[derive(Resource, Default)]
pub(crate) struct Avatars(BTreeMap<CharacterId, Avatar>);

impl Avatars {
    /// Returns the point over a player's head at which to show their name.
    pub(crate) fn name_tag_position(&self, player: PlayerId) -> Option<Vec3> {
        self.0
            .get(&player.into())
            .map(|avatar| avatar.arrow_position)
    }

    /// Returns the pose of the forearm that holds a player's weapon, unless their avatar is hidden.
    pub(super) fn weapon_socket(&self, player: PlayerId) -> Option<Transform> {
        self.0.get(&player.into())?.weapon_socket
    }
}

/// Despawns the avatars of players who have left, spawns one for each who has joined, and colours their lamps.
fn spawn_and_despawn(
    session: Res<Session>,
    mut avatars: ResMut<Avatars>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let players = session
        .players()
        .map(|player| (player.id().into(), player.latest.power));
    let dummies = session.dummies().map(|dummy| (dummy.id().into(), None));
    let powers: BTreeMap<CharacterId, _> = players.chain(dummies).collect();
    for (_, avatar) in avatars.0.extract_if(.., |id, _| !powers.contains_key(id)) {
        avatar.model.despawn(&mut commands);
    }
    for (id, power) in powers {
        let trim_color = match id {
            CharacterId::Player(id) => palette::of_player(id),
            CharacterId::Dummy(_) => palette::DIM,
        };
        let avatar = avatars.0.entry(id).or_insert_with(|| Avatar {
            model: Model::spawn(trim_color, &mut commands, &mut meshes, &mut materials),
            animator: Animator::default(),
            lamp_color: Color::NONE,
            weapon_socket: None,
            arrow_position: Vec3::ZERO,
        });
        // The suit's lamps take the colour of the active power.
        let lamp_color = palette::of_power(power);
        if avatar.lamp_color != lamp_color {
            avatar.lamp_color = lamp_color;
            let material = palette::unlit(lamp_color, LAMP_BRIGHTNESS);
            _ = materials.insert(&avatar.model.lamp_material, material);
        }
    }
}

fn gesture(player: &InterpolatedPlayer<'_>, session: &Session, view: &View) -> Gesture {
    if session.heist().is_none() {
        Gesture::None
    } else if session.is_carrying(player.id()) {
        Gesture::Carrying
    } else if player.id() == session.local_id() {
        let sine = view.aim.direction.dot(player.character().up);
        Gesture::Aiming {
            pitch: sine.clamp(-1.0, 1.0).asin().to_degrees(),
        }
    } else {
        Gesture::Aiming { pitch: 0.0 }
    }
}

/// Returns the transform that stretches a rod of unit length along Y between two points.
fn rod_between(from: Vec3, to: Vec3) -> Transform {
    Transform {
        translation: from.midpoint(to),
        rotation: Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y)),
        scale: Vec3::new(1.0, from.distance(to), 1.0),
    }
}

#[derive(SystemParam)]
struct Placer<'w, 's> {
    entities: Query<'w, 's, (&'static mut Transform, &'static mut Visibility)>,
}

impl Placer<'_, '_> {
    /// Shows `entity` with this transform, or hides it if there is none.
    fn place(&mut self, entity: Entity, new_transform: Option<Transform>) {
        let Ok((mut transform, mut visibility)) = self.entities.get_mut(entity) else {
            return;
        };
        visibility.set_if_neq(visibility_of(new_transform.is_some()));
        if let Some(new_transform) = new_transform {
            *transform = new_transform;
        }
    }
}

impl Avatar {
    fn update<Id: Copy + PartialEq + Into<CharacterId>>(
        &mut self,
        player: &InterpolatedPlayer<'_, Id>,
        gesture: Gesture,
        session: &Session,
        view: &View,
        placer: &mut Placer,
    ) {
        let character = player.character();
        let actor = &player.latest.actor;
        let id: CharacterId = player.id().into();
        let is_local = id == session.local_id().into();
        let is_teammate = !is_local && matches!(id, CharacterId::Player(_));
        let input = AnimationInput::from_view(player.latest, gesture);
        let posture = player.posture(&self.animator.advance(&character, &input, session.dt()));

        let is_first_person = is_local && view.is_first_person() && !session.is_spectating();
        let camera_distance = view
            .position()
            .distance(posture[Part::Head].position.to_bevy());
        let is_hidden = is_first_person || camera_distance < MIN_CAMERA_DISTANCE;
        self.weapon_socket = (!is_hidden).then(|| posture[Part::RightForearm].to_bevy());

        // The root is at the feet, so that scaling it squashes the avatar toward the ground. Its volume stays the same.
        let root = Pose {
            position: character.position,
            rotation: character.rotation(),
        };
        let stretch = 1.0 + self.animator.stretch() * (1.0 - actor.ragdoll_weight());
        let size = actor.settings().height / MODEL_HEIGHT;
        let scale = Vec3::new(stretch.powf(-0.5), stretch, stretch.powf(-0.5)) * size;
        placer.place(
            self.model.root,
            (!is_hidden).then(|| root.to_bevy().with_scale(scale)),
        );
        for (&part, &entity) in Part::ALL.iter().zip(&self.model.parts) {
            let local_pose = Pose {
                position: root.to_local(posture[part].position) / size,
                rotation: root.rotation.conjugate() * posture[part].rotation,
            };
            placer.place(entity, Some(local_pose.to_bevy()));
        }
        for (controller, entity) in self.model.vehicles {
            let has_dismounted = matches!(
                character.stance,
                Stance::Ragdoll
                    | Stance::Seated
                    | Stance::Swimming
                    | Stance::Climbing
                    | Stance::Mantling
            );
            let is_ridden = controller == actor.controller() && !has_dismounted;
            placer.place(entity, is_ridden.then_some(Transform::IDENTITY));
        }

        let chest = posture[Part::Chest].position.to_bevy();
        let up = (-character.gravity).normalize_or(character.up).to_bevy();
        let arrow_scale = (view.position().distance(chest) / ARROW_GROWTH_DISTANCE).max(1.0);
        self.arrow_position = chest + up * (ARROW_CLEARANCE + ARROW_HALF_LENGTH * arrow_scale);
        let arrow = Transform {
            translation: self.arrow_position,
            rotation: Quat::from_rotation_arc(Vec3::Y, up),
            scale: Vec3::splat(arrow_scale),
        };
        placer.place(self.model.arrow, is_teammate.then_some(arrow));
        let tether = player
            .latest
            .anchor
            .map(|anchor| rod_between(chest, anchor.to_bevy()));
        placer.place(self.model.tether, tether);
    }
}

fn animate(
    session: Res<Session>,
    view: Res<View>,
    mut avatars: ResMut<Avatars>,
    mut placer: Placer,
) {
    for player in session.players() {
        if let Some(avatar) = avatars.0.get_mut(&player.id().into()) {
            let gesture = gesture(&player, &session, &view);
            avatar.update(&player, gesture, &session, &view, &mut placer);
        }
    }
    for dummy in session.dummies() {
        if let Some(avatar) = avatars.0.get_mut(&dummy.id().into()) {
            avatar.update(&dummy, Gesture::None, &session, &view, &mut placer);
        }
    }
}
