//! Character controllers: creating a character, tuning it, and stepping it.

use std::ffi::c_char;

use anydown::actor::{Actor, Controller};
use anydown::motion::{Character, ControllerKind, Settings};

use crate::ffi::{finite_time, into_handle, non_null, out_param, required_str, tick_length};
use crate::input::{AnydownInput, input_from_host};
use crate::scene::AnydownScene;
use crate::space::AnydownVec3;
use crate::state::{AnydownState, state_to_host};
use crate::status::{AnydownStatus, Error, ffi_call};

/// A controller that runs and jumps.
pub const ANYDOWN_WALKER: u32 = 0;
/// One that rides a board.
pub const ANYDOWN_SKATER: u32 = 1;
/// One that ignores gravity, and flies along its aim.
pub const ANYDOWN_FLYER: u32 = 2;

/// A character with its controller.
#[derive(Clone)]
pub struct AnydownCharacter {
    pub(crate) actor: Actor,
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
