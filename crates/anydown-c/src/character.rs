//! Character controllers: creating a character, tuning it, and stepping it.

use std::ffi::c_char;

use anydown::Pose;
use anydown::actor::{Actor, Controller};
use anydown::motion::{Button, Character, ControllerKind, Event, Input, Settings, Stance};

use crate::ffi::{finite_time, into_handle, non_null, out_param, required_str, tick_length};
use crate::scene::AnydownScene;
use crate::space::{AnydownPose, AnydownVec3, HostSpace};
use crate::status::{AnydownStatus, Error, ffi_call};

/// A controller that runs and jumps.
pub const ANYDOWN_WALKER: u32 = 0;
/// One that rides a board.
pub const ANYDOWN_SKATER: u32 = 1;
/// One that ignores gravity, and flies along its aim.
pub const ANYDOWN_FLYER: u32 = 2;

/// The longer it is held, the higher.
pub const ANYDOWN_BUTTON_JUMP: u32 = 1 << 0;
/// A skater pumps.
pub const ANYDOWN_BUTTON_SPRINT: u32 = 1 << 1;
/// Rolls out of a landing that comes just after it.
pub const ANYDOWN_BUTTON_DODGE: u32 = 1 << 2;
/// A power: fall along the aim.
pub const ANYDOWN_BUTTON_DIRECTIONAL: u32 = 1 << 3;
/// A power: make the surface that is aimed at the floor.
pub const ANYDOWN_BUTTON_PLANE: u32 = 1 << 4;
/// A power: fall toward the point that is aimed at.
pub const ANYDOWN_BUTTON_TETHER: u32 = 1 << 5;
/// A power: reverse gravity.
pub const ANYDOWN_BUTTON_FLIP: u32 = 1 << 6;
/// A power: run on any surface.
pub const ANYDOWN_BUTTON_SURFACE_RUN: u32 = 1 << 7;
/// Ends the power.
pub const ANYDOWN_BUTTON_RESET_GRAVITY: u32 = 1 << 8;
/// Takes a skater across a spine.
pub const ANYDOWN_BUTTON_TRANSFER: u32 = 1 << 9;
/// Crouches while it is held, and until there is room to stand.
pub const ANYDOWN_BUTTON_CROUCH: u32 = 1 << 10;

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

/// A character with its controller.
#[derive(Clone)]
pub struct AnydownCharacter {
    pub(crate) actor: Actor,
}

/// What a player does in one tick. All zeros is standing still.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AnydownInput {
    /// From -1 to 1.
    pub right: f32,
    /// From -1 to 1.
    pub forward: f32,
    /// Degrees a second about up, left positive.
    pub turn: f32,
    /// A direction to face at once, such as a camera's; or zero.
    pub heading: AnydownVec3,
    /// A direction from the eyes, for powers; or zero, for straight ahead.
    pub aim: AnydownVec3,
    /// Each ANYDOWN_BUTTON that is down.
    pub held: u32,
    /// Each that went down since the last tick.
    pub pressed: u32,
}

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

fn button_bit(button: Button) -> u32 {
    1 << button as u32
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

pub(crate) fn input_from_host(host_input: &AnydownInput, space: &HostSpace) -> Input {
    let mut input = Input::default()
        .moving([host_input.right, host_input.forward])
        .turning(host_input.turn);
    input.heading = space.vector_from_host(host_input.heading).try_normalize();
    input.aim = space.vector_from_host(host_input.aim).try_normalize();
    for &button in Button::ALL {
        let bit = button_bit(button);
        input.held.set(button, host_input.held & bit != 0);
        input.pressed.set(button, host_input.pressed & bit != 0);
    }
    input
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

/// Returns `settings` with `value` in the field at the dotted path `name`, which is found through
/// their JSON form.
fn with_setting(settings: &Settings, name: &str, value: f32) -> Result<Settings, Error> {
    let mut json = serde_json::json!(settings);
    let field = json
        .pointer_mut(&format!("/{}", name.replace('.', "/")))
        .ok_or_else(|| Error::argument(format!("`{name}` is no setting")))?;
    let bad_value = || Error::argument(format!("`{name}` cannot be {value}"));
    // JSON would hold such a number as null, which switches an optional setting off.
    if !value.is_finite() {
        return Err(bad_value());
    }
    *field = if field.is_boolean() {
        (value != 0.0).into()
    } else if name == "face" {
        if value == 0.0 { "input" } else { "movement" }.into()
    } else if field.is_u64() && value.fract() == 0.0 {
        (value as i64).into()
    } else {
        value.into()
    };
    let settings: Settings = serde_json::from_value(json).map_err(|_| bad_value())?;
    settings.check()?;
    Ok(settings)
}

/// Makes an ANYDOWN_WALKER, an ANYDOWN_SKATER or an ANYDOWN_FLYER, in the space of `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_new(
    scene: Option<&AnydownScene>,
    controller: u32,
    feet: AnydownVec3,
    facing: AnydownVec3,
    character: *mut *mut AnydownCharacter,
) -> AnydownStatus {
    ffi_call(|| {
        let space = non_null("scene", scene)?.space;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("character", character) }?;
        let kind = match controller {
            ANYDOWN_WALKER => ControllerKind::Walker,
            ANYDOWN_SKATER => ControllerKind::Skater,
            ANYDOWN_FLYER => ControllerKind::Flyer,
            _ => {
                return Err(Error::argument(format!(
                    "there is no controller {controller}"
                )));
            }
        };
        let feet = space.finite_from_host("feet", feet)?;
        let facing = space.finite_from_host("facing", facing)?;
        let controller = Controller::new(kind, Settings::default())?;
        let actor = Actor::new(controller, Character::new(feet, facing.normalize_or_zero()));
        output.write(into_handle(AnydownCharacter { actor }));
        Ok(())
    })
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_character_free(character: Option<Box<AnydownCharacter>>) {
    drop(character);
}

/// Makes `to` the same as `from`, which must be another: to save a tick, and go back to it.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_character_copy(
    to: Option<&mut AnydownCharacter>,
    from: Option<&AnydownCharacter>,
) -> AnydownStatus {
    ffi_call(|| {
        let to = non_null("to", to)?;
        let from = non_null("from", from)?;
        to.clone_from(from);
        Ok(())
    })
}

/// Changes a setting, such as "walk_speed" or "flip.cooldown". Settings are in metres whatever the space. Zero is false. For "face", it is "input", and one is "movement".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_set(
    character: Option<&mut AnydownCharacter>,
    setting: *const c_char,
    value: f32,
) -> AnydownStatus {
    ffi_call(|| {
        let handle = non_null("character", character)?;
        // SAFETY: the header requires text to be null or a C string.
        let name = unsafe { required_str("setting", setting) }?;
        let controller = &mut handle.actor.controller;
        let settings = with_setting(controller.settings(), name, value)?;
        *controller = Controller::new(controller.kind(), settings)?;
        Ok(())
    })
}

/// Makes it pass through the solids in one of the scene's groups, or collide with them again. The group "characters" is the rest of a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_ignore(
    character: Option<&mut AnydownCharacter>,
    scene: Option<&AnydownScene>,
    group: *const c_char,
    ignores: bool,
) -> AnydownStatus {
    ffi_call(|| {
        let character = &mut non_null("character", character)?.actor.character;
        // SAFETY: the header requires text to be null or a C string.
        let name = unsafe { required_str("group", group) }?;
        let group = non_null("scene", scene)?.level.scene.find_groups([name])?;
        if ignores {
            character.ignores.0 |= group.0;
        } else {
            character.ignores.0 &= !group.0;
        }
        Ok(())
    })
}

/// Puts its feet somewhere else, with this velocity.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_character_teleport(
    character: Option<&mut AnydownCharacter>,
    scene: Option<&AnydownScene>,
    feet: AnydownVec3,
    velocity: AnydownVec3,
) -> AnydownStatus {
    ffi_call(|| {
        let character = &mut non_null("character", character)?.actor.character;
        let space = non_null("scene", scene)?.space;
        let feet = space.finite_from_host("feet", feet)?;
        let velocity = space.finite_from_host("velocity", velocity)?;
        character.teleport(feet);
        character.velocity = velocity;
        Ok(())
    })
}

/// Runs the tick that begins at `time` and lasts `dt`, among the solids of `scene` and no other character. The same calls give the same bits on any machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_step(
    character: Option<&mut AnydownCharacter>,
    scene: Option<&AnydownScene>,
    input: Option<&AnydownInput>,
    time: f64,
    dt: f64,
    state: *mut AnydownState,
) -> AnydownStatus {
    ffi_call(|| {
        let handle = non_null("character", character)?;
        let scene = non_null("scene", scene)?;
        let input = input_from_host(non_null("input", input)?, &scene.space);
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("state", state) }?;
        let surroundings = scene
            .level
            .surroundings(finite_time(time)?, tick_length(dt)?);
        handle.actor.input = input;
        handle.actor.step(&surroundings);
        output.write(state_to_host(&handle.actor, &scene.space));
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_button_has_the_bit_that_the_header_gives_it() {
        let bits = [
            (Button::Jump, ANYDOWN_BUTTON_JUMP),
            (Button::Sprint, ANYDOWN_BUTTON_SPRINT),
            (Button::Dodge, ANYDOWN_BUTTON_DODGE),
            (Button::Directional, ANYDOWN_BUTTON_DIRECTIONAL),
            (Button::Plane, ANYDOWN_BUTTON_PLANE),
            (Button::Tether, ANYDOWN_BUTTON_TETHER),
            (Button::Flip, ANYDOWN_BUTTON_FLIP),
            (Button::SurfaceRun, ANYDOWN_BUTTON_SURFACE_RUN),
            (Button::ResetGravity, ANYDOWN_BUTTON_RESET_GRAVITY),
            (Button::Transfer, ANYDOWN_BUTTON_TRANSFER),
            (Button::Crouch, ANYDOWN_BUTTON_CROUCH),
        ];
        assert_eq!(bits.len(), Button::ALL.len());
        for (button, bit) in bits {
            assert_eq!(button_bit(button), bit, "{button:?}");
        }
    }
}
