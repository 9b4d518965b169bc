//! The avatar of each player and dummy: the hero's model, animated, with its weapon, torch and effects.

mod suit;
mod torch;
mod weapon;

use std::collections::BTreeMap;

use anydown::Pose;
use anydown::motion::{Character, ControllerKind, Input, Stance, Surroundings, Walker};
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::CombatEvent;
use hullfall_sim::tuning::DT;
use hullfall_sim::{CharacterId, PlayerId};

pub(super) use self::weapon::color_of as weapon_color;

use self::suit::Suit;
use self::weapon::HeldWeapon;
use super::effects::movement::Mover;
use super::effects::{MotionTracker, Painter, Shape, Sprite};
use super::figure::{Acting, Animator, BodyPose, Bone, Build, KeyPose, Limb};
use super::glow::hdr;
use super::models::{Model, Tint};
use crate::base::{FramePhase, palette};
use crate::session::{InterpolatedPlayer, Session};

/// The distance from the camera to the head within which an avatar would fill the view and is hidden, in metres.
const MIN_CAMERA_DISTANCE: f32 = 0.8;
/// The distance beyond which a teammate's gravity arrow grows so that it stays readable, in metres.
const ARROW_GROWTH_DISTANCE: f32 = 12.0;
/// The height of the gravity arrow's tip over the chest, in metres.
const ARROW_CLEARANCE: f32 = 0.9;
/// Half the length of the gravity arrow before it grows, in metres.
const ARROW_HALF_LENGTH: f32 = 0.3;
/// The damage that makes the body flinch fully.
const FULL_FLINCH_DAMAGE: f32 = 18.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Avatars>()
        .add_systems(Startup, torch::spawn)
        .add_systems(
            Update,
            (draw, torch::shine).chain().in_set(FramePhase::DrawWorld),
        );
}

struct Avatar {
    /// The game and the spawn that this avatar was made for. Nothing in it carries over to another.
    life: (u64, u8),
    animator: Animator,
    motion: MotionTracker,
    suit: Suit,
    weapon: HeldWeapon,
    /// The pose of the helmet's torch, if it is on.
    torch: Option<Transform>,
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

    /// Returns the position of the muzzle of a player's weapon, unless it cannot be seen.
    pub(super) fn muzzle(&self, player: PlayerId) -> Option<Vec3> {
        self.0.get(&player.into())?.weapon.muzzle
    }

    fn draw<Id: Copy + PartialEq + Into<CharacterId>>(
        &mut self,
        player: &InterpolatedPlayer<'_, Id>,
        session: &Session,
        painter: &mut Painter,
    ) {
        let life = (session.run_id(), player.latest.spawn_count);
        let new = || Avatar {
            life,
            animator: Animator::new(Build::Slim, player.latest.actor.settings().height),
            motion: MotionTracker::default(),
            suit: Suit::default(),
            weapon: HeldWeapon::default(),
            torch: None,
            arrow_position: Vec3::ZERO,
        };
        let avatar = self.0.entry(player.id().into()).or_insert_with(new);
        if avatar.life != life {
            *avatar = new();
        }
        avatar.draw(player, session, painter);
    }
}

fn carry(pose: &mut KeyPose) {
    pose.chest = [8.0 - pose.pelvis[0], -pose.pelvis[1], 0.0];
    pose.arms = [Limb::new(48.0, 16.0, 48.0); 2];
}

/// Finds the ground of a grounded character that has none, as a teammate's has not. Leaning and foot IK need it.
fn find_ground(character: &mut Character, acting: &Acting, surroundings: &Surroundings) {
    if character.stance == Stance::Grounded
        && character.ground.is_none()
        && let Ok(walker) = Walker::new(*acting.settings)
    {
        let mut probe = *character;
        probe.velocity = probe.ground_velocity;
        let tick = Surroundings::new(
            &character.gravity,
            surroundings.collision,
            surroundings.time,
            DT,
        );
        walker.step(&mut probe, &Input::default(), &tick);
        character.ground = probe.ground;
    }
}

/// Returns the model of what a character rides, if anything.
fn ride(controller: ControllerKind, stance: Stance) -> Option<Model> {
    let has_dismounted = matches!(
        stance,
        Stance::Ragdoll | Stance::Seated | Stance::Swimming | Stance::Climbing | Stance::Mantling
    );
    match controller {
        ControllerKind::Skater if !has_dismounted => Some(Model::Skateboard),
        ControllerKind::Hover if !has_dismounted => Some(Model::HoverRings),
        _ => None,
    }
}

impl Avatar {
    fn flinch_at_hits(&mut self, id: PlayerId, character: &Character, session: &Session) {
        for event in &session.events.combat {
            if let CombatEvent::PlayerHurt {
                player,
                from,
                damage,
            } = *event
                && player == id
            {
                let away = character.rotation().conjugate() * (character.position - from);
                let strength = (f32::from(damage) / FULL_FLINCH_DAMAGE).min(1.0);
                self.animator
                    .flinch(away.with_y(0.0).normalize_or_zero() * strength);
            }
        }
    }

    /// Animates the body, blends in any ragdoll, and returns its pose in the world.
    fn pose<Id: Copy + PartialEq + Into<CharacterId>>(
        &mut self,
        player: &InterpolatedPlayer<'_, Id>,
        session: &Session,
    ) -> BodyPose {
        let mut character = player.character();
        let actor = &player.latest.actor;
        let is_carrying =
            matches!(player.id().into(), CharacterId::Player(id) if session.is_carrying(id));
        let acting = Acting {
            settings: actor.settings(),
            controller: actor.controller(),
            input: actor.input,
            posed_move: player.latest.posed_move,
            ragdoll_weight: actor.ragdoll_weight(),
            hold: self.weapon.hold(),
        };
        let body = session.with_collision(|collision| {
            let surroundings = Surroundings::new(
                &session.level().field,
                collision,
                session.time(),
                session.dt().into(),
            );
            find_ground(&mut character, &acting, &surroundings);
            self.animator
                .advance(&character, &acting, &surroundings, |pose| {
                    if is_carrying {
                        carry(pose);
                    } else if character.timers.roll == 0.0 {
                        self.weapon.adjust(pose);
                    }
                })
        });
        if acting.ragdoll_weight > 0.0 {
            body.through_ragdoll(|posture| player.posture(posture))
        } else {
            body.placed(&Pose::new(character.position, character.rotation()))
        }
    }

    fn draw_arrow(
        &mut self,
        chest: Vec3,
        character: &Character,
        tint: Option<Tint>,
        painter: &mut Painter,
    ) {
        let up = (-character.gravity).normalize_or(character.up).to_bevy();
        let scale = (painter.view.position().distance(chest) / ARROW_GROWTH_DISTANCE).max(1.0);
        self.arrow_position = chest + up * (ARROW_CLEARANCE + ARROW_HALF_LENGTH * scale);
        let arrow = Transform {
            translation: self.arrow_position,
            rotation: Quat::from_rotation_arc(Vec3::Y, up),
            scale: Vec3::splat(scale),
        };
        if let Some(tint) = tint {
            painter.models.draw_tinted(Model::Arrow, arrow, tint);
        }
    }

    fn draw<Id: Copy + PartialEq + Into<CharacterId>>(
        &mut self,
        player: &InterpolatedPlayer<'_, Id>,
        session: &Session,
        painter: &mut Painter,
    ) {
        let character = player.character();
        let power = player.latest.power;
        let seat = match player.id().into() {
            CharacterId::Player(id) => Some(id),
            CharacterId::Dummy(_) => None,
        };
        let is_local = seat == Some(session.local_id());
        let is_viewer = is_local && !session.is_spectating();
        let is_first_person = is_viewer && painter.view.is_first_person();

        let moments = self.motion.update(
            &player.latest.actor.character,
            power.is_some(),
            session.dt(),
        );
        let color = palette::of_power(power);
        Mover {
            character: &character,
            color,
            scale: 1.0,
            is_viewer,
        }
        .show(&moments, painter);
        if moments.has_shifted {
            self.animator.shift();
            self.suit.surge();
        }
        if let Some(id) = seat {
            self.flinch_at_hits(id, &character, session);
            self.weapon.update(id, &character, session, &painter.view);
        }
        let body = self.pose(player, session);
        self.suit.update(&body, &character, power, session);

        // The suit's lamps take the colour of the active power.
        let mut tint = Tint::new(seat.map_or(palette::DIM, palette::of_player), color);
        tint.charge = self.suit.charge();
        let head = body.joint(Bone::Head).translation;
        let is_hidden =
            is_first_person || painter.view.position().distance(head) < MIN_CAMERA_DISTANCE;
        if !is_hidden {
            self.suit.draw(&body, tint, painter);
            if let Some(model) = ride(player.latest.actor.controller(), character.stance) {
                let feet = Pose::new(character.position, character.rotation());
                painter.models.draw_tinted(model, feet.to_bevy(), tint);
            }
        }
        self.weapon.draw(
            (!is_hidden).then_some(&body),
            is_first_person,
            tint.trim,
            painter,
        );
        self.torch = session
            .heist()
            .map(|_| torch::pose(&body, is_viewer, &character, &painter.view));

        let chest = body.joint(Bone::Chest).translation;
        let is_teammate = seat.is_some() && !is_local;
        self.draw_arrow(chest, &character, is_teammate.then_some(tint), painter);
        if let Some(anchor) = player.latest.anchor.map(|anchor| anchor.to_bevy()) {
            painter.sprites.streak(
                Sprite::new(Shape::Beam, hdr(color, 4.0, 1.0)),
                anchor,
                chest,
                0.045,
            );
            painter
                .sprites
                .billboard(Sprite::new(Shape::Flare, hdr(color, 4.0, 1.0)), anchor, 0.6);
        }
    }
}

pub(super) fn draw(session: Res<Session>, mut avatars: ResMut<Avatars>, mut painter: Painter) {
    let mut present: Vec<CharacterId> = Vec::new();
    for player in session.players() {
        present.push(player.id().into());
        avatars.draw(&player, &session, &mut painter);
    }
    for dummy in session.dummies() {
        present.push(dummy.id().into());
        avatars.draw(&dummy, &session, &mut painter);
    }
    avatars.0.retain(|id, _| present.contains(id));
}
