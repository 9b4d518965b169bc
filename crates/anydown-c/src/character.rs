//! A character, and its gravity powers.

use std::ffi::c_char;

use anydown::Pose;
use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Event, Input, Settings, Skater, Stance, Walker};

use crate::scene::AnydownScene;
use crate::space::{AnydownPose, AnydownVec3};
use crate::status::{AnydownStatus, Failure, given, guarded, out, seconds, text};

/// A controller that runs and jumps.
pub const ANYDOWN_WALKER: u32 = 0;
/// One that rides a board.
pub const ANYDOWN_SKATER: u32 = 1;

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

/// A character with its controller.
#[derive(Clone)]
pub struct AnydownCharacter {
    character: Character,
    settings: Settings,
    is_skater: bool,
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

fn bit(button: Button) -> u32 {
    1 << button as u32
}

fn event_bit(event: &Event) -> u32 {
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
        _ => 0,
    }
}

/// Makes an ANYDOWN_WALKER or an ANYDOWN_SKATER, in the space of `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_new(
    scene: Option<&AnydownScene>,
    controller: u32,
    feet: AnydownVec3,
    facing: AnydownVec3,
    character: *mut *mut AnydownCharacter,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (space, place) = (given("scene", scene)?.space, unsafe {
            out("character", character)?
        });
        if ![ANYDOWN_WALKER, ANYDOWN_SKATER].contains(&controller) {
            return Err(Failure::argument(format!(
                "there is no controller {controller}"
            )));
        }
        let character = Character::new(
            space.checked("feet", feet)?,
            space.checked("facing", facing)?.normalize_or_zero(),
        );
        place.write(Box::into_raw(Box::new(AnydownCharacter {
            character,
            settings: Settings::default(),
            is_skater: controller == ANYDOWN_SKATER,
        })));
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
    guarded(|| given("to", to).and_then(|to| given("from", from).map(|from| to.clone_from(from))))
}

/// Changes a setting, such as "walk_speed" or "flip.cooldown". Settings are in metres whatever the space. Zero is false.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_set(
    character: Option<&mut AnydownCharacter>,
    setting: *const c_char,
    value: f32,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (own, setting) = (
            given("character", character)?,
            given("setting", unsafe { text("setting", setting)? })?,
        );
        let (mut all, fault) = (serde_json::json!(own.settings), |cause: &str| {
            Failure::argument(format!("`{setting}` {cause}"))
        });
        let one = all
            .pointer_mut(&format!("/{}", setting.replace('.', "/")))
            .ok_or_else(|| fault("is no setting"))?;
        // JSON would hold such a number as null, which switches an optional setting off.
        if !value.is_finite() {
            return Err(fault(&format!("cannot be {value}")));
        }
        *one = if one.is_boolean() {
            (value != 0.0).into()
        } else {
            value.into()
        };
        let settings: Settings =
            serde_json::from_value(all).map_err(|_| fault(&format!("cannot be {value}")))?;
        Ok(settings.check().map(|()| own.settings = settings)?)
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
    guarded(|| {
        let (own, space) = (
            &mut given("character", character)?.character,
            given("scene", scene)?.space,
        );
        let (feet, velocity) = (
            space.checked("feet", feet)?,
            space.checked("velocity", velocity)?,
        );
        own.teleport(feet);
        own.velocity = velocity;
        Ok(())
    })
}

/// Runs the tick that begins at `time` and lasts `dt`, among the solids of `scene`. The same calls give the same bits on any machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_step(
    character: Option<&mut AnydownCharacter>,
    scene: Option<&AnydownScene>,
    input: Option<&AnydownInput>,
    time: f64,
    dt: f64,
    state: *mut AnydownState,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (own, scene, given_input, state) = (
            given("character", character)?,
            given("scene", scene)?,
            given("input", input)?,
            unsafe { out("state", state)? },
        );
        if !(0.0..=1.0).contains(&dt) {
            return Err(Failure::argument(format!(
                "`dt` is {dt}; give from 0 to 1 second"
            )));
        }
        let (space, mut input) = (
            scene.space,
            Input::default()
                .moving([given_input.right, given_input.forward])
                .turning(given_input.turn),
        );
        [input.heading, input.aim] =
            [given_input.heading, given_input.aim].map(|way| Vec3::try_normalize(space.ours(way)));
        for &button in Button::ALL {
            input.held.set(button, given_input.held & bit(button) != 0);
            input
                .pressed
                .set(button, given_input.pressed & bit(button) != 0);
        }
        let (around, character) = (
            scene.level.surroundings(seconds(time)?, dt),
            &mut own.character,
        );
        let events = match own.is_skater {
            true => Skater::new(own.settings)?.step(character, &input, &around),
            false => Walker::new(own.settings)?.step(character, &input, &around),
        };
        state.write(AnydownState {
            pose: space.their_pose(Pose::new(character.position, character.rotation())),
            velocity: space.theirs(character.velocity),
            up: space.direction(character.up),
            facing: space.direction(character.facing),
            gravity: space.theirs(character.gravity),
            health: character.health,
            stance: match character.stance {
                Stance::Grounded => AnydownStance::Grounded,
                Stance::Vert => AnydownStance::Vert,
                Stance::Ragdoll => AnydownStance::Ragdoll,
                _ => AnydownStance::Airborne,
            },
            power: character
                .powers
                .active()
                .map_or(0, |power| bit(power.button())),
            events: events.iter().map(event_bit).fold(0, |all, one| all | one),
        });
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_button_has_the_bit_that_the_header_gives_it() {
        let named = [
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
        ];
        assert!(
            named.len() == Button::ALL.len()
                && named.iter().all(|&(button, own)| bit(button) == own)
        );
    }
}
