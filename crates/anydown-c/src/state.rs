//! The state and the events that a tick reports.

use anydown::Pose;
use anydown::actor::Actor;
use anydown::motion::{Event, Stance};

use crate::input::button_bit;
use crate::space::{AnydownPose, AnydownVec3, HostSpace};

/// It took off.
pub const ANYDOWN_EVENT_JUMPED: u32 = 1 << 0;
/// It came to stand.
pub const ANYDOWN_EVENT_LANDED: u32 = 1 << 1;
/// It landed too fast, and was hurt and knocked down.
pub const ANYDOWN_EVENT_HARD_LANDING: u32 = 1 << 2;
/// It rolled out of a landing.
pub const ANYDOWN_EVENT_ROLLED: u32 = 1 << 3;
/// It is on its feet again.
pub const ANYDOWN_EVENT_GOT_UP: u32 = 1 << 4;
/// A power replaced its gravity.
pub const ANYDOWN_EVENT_POWER_USED: u32 = 1 << 5;
/// One could not be used.
pub const ANYDOWN_EVENT_POWER_REFUSED: u32 = 1 << 6;
/// One ended.
pub const ANYDOWN_EVENT_POWER_ENDED: u32 = 1 << 7;
/// It is caught between solids.
pub const ANYDOWN_EVENT_SQUEEZED: u32 = 1 << 8;
/// It bounced off a surface.
pub const ANYDOWN_EVENT_BOUNCED: u32 = 1 << 9;
/// It entered a trigger; see anydown_character_trigger.
pub const ANYDOWN_EVENT_ENTERED: u32 = 1 << 10;
/// It left one.
pub const ANYDOWN_EVENT_EXITED: u32 = 1 << 11;
/// A move began, such as a crouch, a wall jump or swimming.
pub const ANYDOWN_EVENT_MOVE_STARTED: u32 = 1 << 12;
/// One could not begin.
pub const ANYDOWN_EVENT_MOVE_REFUSED: u32 = 1 << 13;
/// One ended.
pub const ANYDOWN_EVENT_MOVE_ENDED: u32 = 1 << 14;
/// Dodge was pressed too soon after the last press.
pub const ANYDOWN_EVENT_DODGE_LOCKED: u32 = 1 << 15;
/// A skater left the lip of a vert ramp.
pub const ANYDOWN_EVENT_ENTERED_VERT: u32 = 1 << 16;
/// Its vert air became free flight.
pub const ANYDOWN_EVENT_LEFT_VERT: u32 = 1 << 17;
/// It began to cross a spine.
pub const ANYDOWN_EVENT_TRANSFERRED: u32 = 1 << 18;

/// What a character is doing.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnydownStance {
    /// It stands.
    Grounded = 0,
    /// It flies or falls.
    Airborne = 1,
    /// A skater is over the lip of a ramp.
    Vert = 2,
    /// It has been knocked down.
    Ragdoll = 3,
    /// It swims.
    Swimming = 4,
    /// It rides or grinds a rail.
    Rail = 5,
    /// It climbs a wall.
    Climbing = 6,
    /// It pulls itself up onto a ledge.
    Mantling = 7,
}

/// A character after a tick.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnydownState {
    /// Of the feet. With no rotation, up is the file's Y, and it faces the file's -Z.
    pub pose: AnydownPose,
    /// Units a second.
    pub velocity: AnydownVec3,
    /// A unit vector.
    pub up: AnydownVec3,
    /// A unit vector.
    pub facing: AnydownVec3,
    /// The pull that it feels, with its power.
    pub gravity: AnydownVec3,
    /// From 100.
    pub health: f32,
    /// What it is doing.
    pub stance: AnydownStance,
    /// The ANYDOWN_BUTTON of the power that is on, or zero.
    pub power: u32,
    /// Each ANYDOWN_EVENT of the tick.
    pub events: u32,
}

pub(crate) fn event_bit(event: &Event) -> u32 {
    match event {
        Event::Jumped => ANYDOWN_EVENT_JUMPED,
        Event::Landed { .. } => ANYDOWN_EVENT_LANDED,
        Event::HardLanding { .. } => ANYDOWN_EVENT_HARD_LANDING,
        Event::Rolled { .. } => ANYDOWN_EVENT_ROLLED,
        Event::GotUp => ANYDOWN_EVENT_GOT_UP,
        Event::PowerUsed { .. } => ANYDOWN_EVENT_POWER_USED,
        Event::PowerRefused { .. } => ANYDOWN_EVENT_POWER_REFUSED,
        Event::PowerEnded { .. } => ANYDOWN_EVENT_POWER_ENDED,
        Event::Squeezed => ANYDOWN_EVENT_SQUEEZED,
        Event::Bounced { .. } => ANYDOWN_EVENT_BOUNCED,
        Event::Entered { .. } => ANYDOWN_EVENT_ENTERED,
        Event::Exited { .. } => ANYDOWN_EVENT_EXITED,
        Event::MoveStarted { .. } => ANYDOWN_EVENT_MOVE_STARTED,
        Event::MoveRefused { .. } => ANYDOWN_EVENT_MOVE_REFUSED,
        Event::MoveEnded { .. } => ANYDOWN_EVENT_MOVE_ENDED,
        Event::DodgeLocked => ANYDOWN_EVENT_DODGE_LOCKED,
        Event::EnteredVert => ANYDOWN_EVENT_ENTERED_VERT,
        Event::LeftVert => ANYDOWN_EVENT_LEFT_VERT,
        Event::Transferred => ANYDOWN_EVENT_TRANSFERRED,
        _ => 0,
    }
}

pub(crate) fn state_to_host(actor: &Actor, space: &HostSpace) -> AnydownState {
    let character = &actor.character;
    AnydownState {
        pose: space.pose_to_host(Pose::new(character.position, character.rotation())),
        velocity: space.vector_to_host(character.velocity),
        up: space.direction_to_host(character.up),
        facing: space.direction_to_host(character.facing),
        gravity: space.vector_to_host(character.gravity),
        health: character.health,
        stance: match character.stance {
            Stance::Grounded => AnydownStance::Grounded,
            Stance::Vert => AnydownStance::Vert,
            Stance::Ragdoll => AnydownStance::Ragdoll,
            Stance::Swimming => AnydownStance::Swimming,
            Stance::Rail => AnydownStance::Rail,
            Stance::Climbing => AnydownStance::Climbing,
            Stance::Mantling => AnydownStance::Mantling,
            _ => AnydownStance::Airborne,
        },
        power: character
            .powers
            .active()
            .map_or(0, |power| button_bit(power.button())),
        events: actor
            .events()
            .iter()
            .fold(0, |bits, event| bits | event_bit(event)),
    }
}
