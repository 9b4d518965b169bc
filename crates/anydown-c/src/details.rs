//! What a character touches and does: its moves, its wall, its ground and its triggers.

use std::ffi::{CString, c_char};

use anydown::glam::Vec3;
use anydown::motion::{Event, MoveId};

use crate::character::AnydownCharacter;
use crate::ffi::{non_null, out_param};
use crate::scene::AnydownScene;
use crate::space::AnydownVec3;
use crate::state::event_bit;
use crate::status::{AnydownStatus, ffi_call};

/// It crouches.
pub const ANYDOWN_ACTIVE_CROUCH: u32 = 1 << 0;
/// It slides down a wall.
pub const ANYDOWN_ACTIVE_WALL_SLIDE: u32 = 1 << 1;

/// More of a character's state after a tick.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnydownDetails {
    /// From the feet to the top of the head, which is lower while it crouches.
    pub head: AnydownVec3,
    /// The normal of the ground that it stands on, or zero.
    pub ground_normal: AnydownVec3,
    /// The normal of the wall that it touches, or zero.
    pub wall_normal: AnydownVec3,
    /// The ANYDOWN_ACTIVE bit of each move that is under way. Other moves show in the stance.
    pub moves: u32,
}

/// Gives the details of a character's state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_details(
    character: Option<&AnydownCharacter>,
    scene: Option<&AnydownScene>,
    details: *mut AnydownDetails,
) -> AnydownStatus {
    ffi_call(|| {
        let actor = &non_null("character", character)?.actor;
        let space = non_null("scene", scene)?.space;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("details", details) }?;
        let character = &actor.character;
        let direction = |normal: Option<Vec3>| space.direction_to_host(normal.unwrap_or_default());
        let bit = |id: MoveId, bit: u32| {
            if character.moves.is_active(id) {
                bit
            } else {
                0
            }
        };
        let height = character.height(actor.controller.settings());
        output.write(AnydownDetails {
            head: space.vector_to_host(character.up * height),
            ground_normal: direction(character.ground.map(|ground| ground.normal)),
            wall_normal: direction(character.wall.map(|wall| wall.normal)),
            moves: bit(MoveId::Crouch, ANYDOWN_ACTIVE_CROUCH)
                | bit(MoveId::WallSlide, ANYDOWN_ACTIVE_WALL_SLIDE),
        });
        Ok(())
    })
}

fn text_or_null(text: Option<&CString>) -> *const c_char {
    text.map_or(std::ptr::null(), |text| text.as_ptr())
}

/// Returns the tag of the solid that it stands on, which may be empty; or null if it stands on none. The text lasts as long as the scene.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_character_surface(
    character: Option<&AnydownCharacter>,
    scene: Option<&AnydownScene>,
) -> *const c_char {
    text_or_null(character.zip(scene).and_then(|(character, scene)| {
        let ground = character.actor.character.ground?;
        scene
            .solid_tags
            .get(scene.level.world.index(ground.surface)?)
    }))
}

/// Returns the tag of a trigger that it entered or exited in the last tick, counting from zero in the order of those events; or null past the last.
/// `event` gets ANYDOWN_EVENT_ENTERED or ANYDOWN_EVENT_EXITED, and may be null. The text lasts as long as the scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_character_trigger(
    character: Option<&AnydownCharacter>,
    scene: Option<&AnydownScene>,
    index: usize,
    event: *mut u32,
) -> *const c_char {
    text_or_null(character.zip(scene).and_then(|(character, scene)| {
        let mut crossings = character
            .actor
            .events()
            .iter()
            .filter_map(|event| match *event {
                Event::Entered { trigger, .. } | Event::Exited { trigger, .. } => {
                    Some((scene.trigger_tags.get(trigger.0 as usize)?, event))
                }
                _ => None,
            });
        let (tag, crossing) = crossings.nth(index)?;
        if !event.is_null() {
            // SAFETY: the header requires an output to be null or writable.
            unsafe { event.write(event_bit(crossing)) };
        }
        Some(tag)
    }))
}
