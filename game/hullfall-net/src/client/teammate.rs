//! Places a teammate for drawing, by snapshot interpolation in the frame of the ground that carries
//! them.
//!
//! Moving ground is drawn at the player's predicted time, while a teammate is drawn in the past.
//! So:
//!
//! 1. The teammate's pose is interpolated relative to their reference frame.
//! 2. That frame is placed at the predicted time, which keeps the teammate on it.
//! 3. A jump, from a change of frame or from a late snapshot, is hidden by
//!    [smoothing](super::smoothing).
//! 4. Close to the player, the teammate is drawn toward their predicted position, so that two who
//!    push each other are seen to touch.
//!
//! A dummy is placed in the same way.

use anydown::Pose;
use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input, Stance};
use anydown::space::Moving;
use hullfall_sim::tuning::{self, DT};
use hullfall_sim::{Arena, CharacterId, ReferenceFrame};

use super::interpolation::{InterpolationBuffer, Sample, interpolate_pose};
use super::presentation::{PlacedPlayer, Stage};
use super::smoothing::VisualOffset;
use crate::protocol::TeammateState;

/// A jump of more than this many metres is shown at once.
const MAX_SMOOTHED_DISTANCE: f32 = 3.0;
/// The longest delay from a teammate's past to the player's present that is allowed for, in seconds.
const MAX_VIEW_DELAY: f32 = 0.6;
/// A teammate who is faster than this, in metres a second, is not extrapolated.
const MAX_EXTRAPOLATED_SPEED: f32 = 12.0;
/// A teammate who is predicted to be within this many metres of the player is drawn there.
const PREDICTED_RANGE: f32 = 1.0;
/// A teammate who is predicted to be beyond this many metres is drawn as interpolated.
const INTERPOLATED_RANGE: f32 = 2.2;
/// The fraction of the way to its new value that the lead moves in each tick.
const LEAD_SMOOTHING: f32 = 0.3;

/// How a teammate was placed in one tick, before smoothing.
#[derive(Clone, Copy)]
struct Placement {
    position: Vec3,
    reference_frame: ReferenceFrame,
    /// The velocity of the reference frame at `position`.
    frame_velocity: Vec3,
    spawn_count: u8,
    /// Whether the next snapshot had not arrived.
    is_starved: bool,
}

#[derive(Default)]
pub(super) struct Teammate {
    pub(super) states: InterpolationBuffer<TeammateState>,
    previous: Option<Placement>,
    visual_offset: VisualOffset,
    /// The offset from the interpolated position toward the predicted one.
    lead: Vec3,
}

impl Teammate {
    /// Forgets where the teammate was drawn, so that the next jump is not smoothed.
    pub(super) fn reset_smoothing(&mut self) {
        self.previous = None;
    }

    /// Returns the teammate as they were at `interpolation_tick`, on ground as it is predicted.
    ///
    /// Returns `None` if the teammate cannot be drawn.
    pub(super) fn place(
        &mut self,
        id: CharacterId,
        stage: &Stage<'_>,
        interpolation_tick: f64,
        player: &Character,
    ) -> Option<PlacedPlayer> {
        let Stage {
            arena,
            prediction,
            bodies,
        } = *stage;
        let time = prediction.time();
        let sample = self.states.sample(interpolation_tick)?;
        let state = sample.before;
        let zone_offset = arena.offset_from(state.zone.into())?;
        let local_pose = interpolate_local_pose(&sample, arena, zone_offset);

        let level = match state.reference_frame {
            ReferenceFrame::World => arena.level().clone(),
            _ => arena.level_if_ready(state.zone.into())?,
        };
        let mut frame = state
            .reference_frame
            .motion(&level, time, |index| *bodies.get(index)?)?;
        frame.pose.position += zone_offset;
        let mut root = frame.pose.then(&local_pose);
        let velocity =
            frame.pose.rotation * state.velocity.get() + frame.velocity_at(root.position);

        let placement = Placement {
            position: root.position,
            reference_frame: state.reference_frame,
            frame_velocity: frame.velocity_at(root.position),
            spawn_count: state.spawn_count,
            is_starved: sample.after.is_none(),
        };
        self.smooth_jump(placement, velocity);
        root.position += self.visual_offset.0;
        if !root.position.is_finite() {
            return None;
        }
        let predicted = prediction.neighbor(id).filter(|_| !state.is_ragdoll());
        let predicted =
            predicted.map(|neighbor| stage.draw(*neighbor, prediction.carrier_of(neighbor)));
        self.update_lead(root.position, predicted.as_ref(), player);
        root.position += self.lead;

        let mut input = Input::default().moving([0.0, f32::from(state.is_pushing)]);
        input.held.set(Button::Sprint, state.is_sprinting);
        Some(PlacedPlayer {
            id,
            spawn_count: state.spawn_count,
            controller: state.controller,
            settings: tuning::player(),
            character: build_character(&state, &root, velocity, &frame),
            input,
            pelvis: state.is_ragdoll().then_some(root),
            power: state.power,
            posed_move: state.posed_move,
            anchor: state.anchor.map(|anchor| frame.pose.to_world(anchor)),
        })
    }

    /// Moves the lead toward the teammate's `predicted` position, if that is close to the `player`.
    fn update_lead(
        &mut self,
        interpolated: Vec3,
        predicted: Option<&Character>,
        player: &Character,
    ) {
        let target = match predicted {
            Some(predicted) if predicted.stance != Stance::Ragdoll => {
                let distance = predicted.position.distance(player.position);
                let weight =
                    (INTERPOLATED_RANGE - distance) / (INTERPOLATED_RANGE - PREDICTED_RANGE);
                (predicted.position - interpolated) * weight.clamp(0.0, 1.0)
            }
            _ => Vec3::ZERO,
        };
        if target.is_finite() {
            let target = target.clamp_length_max(MAX_SMOOTHED_DISTANCE);
            self.lead = self.lead.lerp(target, LEAD_SMOOTHING);
        }
    }

    /// Updates the visual offset, so that it hides any jump from the previous placement to
    /// `current`.
    fn smooth_jump(&mut self, current: Placement, velocity: Vec3) {
        self.visual_offset.decay();
        match self.previous.replace(current) {
            Some(previous) if previous.spawn_count == current.spawn_count => {
                let has_changed_frame = previous.reference_frame != current.reference_frame;
                let has_recovered = previous.is_starved && !current.is_starved;
                if has_changed_frame || has_recovered {
                    let expected_position = previous.position + velocity * DT as f32;
                    self.visual_offset.0 += expected_position - current.position;
                    // The past that is drawn is in another place for each frame.
                    let speed = previous.frame_velocity.distance(current.frame_velocity);
                    self.visual_offset
                        .snap_beyond(MAX_SMOOTHED_DISTANCE + speed * MAX_VIEW_DELAY);
                }
            }
            _ => {
                self.visual_offset.clear();
                self.lead = Vec3::ZERO;
            }
        }
    }
}

/// Whether it makes sense to blend the poses of two states.
fn is_continuous(before: &TeammateState, after: &TeammateState) -> bool {
    before.spawn_count == after.spawn_count
        && before.reference_frame == after.reference_frame
        && before.is_ragdoll() == after.is_ragdoll()
}

/// Returns a teammate's pose relative to the reference frame of the earlier state, whose zone is at
/// `zone_offset`.
fn interpolate_local_pose(
    sample: &Sample<TeammateState>,
    arena: &Arena,
    zone_offset: Vec3,
) -> Pose {
    let pose_of = |state: &TeammateState| {
        let between_zones = arena
            .offset_from(state.zone.into())
            .map_or(Vec3::ZERO, |offset| offset - zone_offset);
        Pose {
            position: state.position + between_zones,
            rotation: state.rotation.get(),
        }
    };
    let before = &sample.before;
    let mut pose = pose_of(before);
    if let Some(after) = &sample.after
        && is_continuous(before, after)
    {
        return interpolate_pose(&pose, &pose_of(after), sample.fraction);
    }
    // Extrapolation could take a falling body through the floor that is about to stop it.
    let velocity = before.velocity.get();
    if !before.is_ragdoll() && velocity.length() <= MAX_EXTRAPOLATED_SPEED {
        pose.position = before.position + velocity * (sample.extrapolation_ticks * DT as f32);
    }
    pose
}

/// Returns a character with its feet, or a ragdoll's pelvis, at `root`. `frame` is the ground that
/// carries it.
fn build_character(
    state: &TeammateState,
    root: &Pose,
    velocity: Vec3,
    frame: &Moving,
) -> Character {
    let gravity = frame.pose.rotation * state.gravity.get();
    let mut up = root.rotation * Vec3::Y;
    let mut feet = root.position;
    if state.is_ragdoll() {
        up = -gravity.normalize_or(Vec3::NEG_Y);
        feet -= up * tuning::player().radius;
    }
    let facing = (root.rotation * Vec3::NEG_Z)
        .reject_from_normalized(up)
        .normalize_or(up.any_orthonormal_vector());

    let mut character = Character::new(feet, facing);
    character.up = up;
    character.gravity = gravity;
    character.stance = state.stance;
    character.velocity = velocity;
    character.ground_velocity = frame.velocity_at(feet);
    character.health = state.health.into();
    character.timers.roll = state.roll_seconds();
    character
}
