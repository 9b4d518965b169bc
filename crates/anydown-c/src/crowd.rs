//! Characters that collide with one another.

use anydown::actor::{Actor, Crowd};

use crate::character::AnydownCharacter;
use crate::ffi::{finite_time, into_handle, non_null, out_param, tick_length};
use crate::input::{AnydownInput, input_from_host};
use crate::scene::AnydownScene;
use crate::state::{AnydownState, state_to_host};
use crate::status::{AnydownStatus, Error, ffi_call};

/// The working memory for stepping characters together. It holds no state between ticks.
#[derive(Default)]
pub struct AnydownCrowd {
    crowd: Crowd,
    actors: Vec<Actor>,
    /// The addresses of the characters, for finding one that is listed twice.
    addresses: Vec<usize>,
}

impl AnydownCrowd {
    /// Returns an error unless each of `characters` is a different one.
    fn check_distinct(&mut self, characters: &[*mut AnydownCharacter]) -> Result<(), Error> {
        if let Some(index) = characters.iter().position(|pointer| pointer.is_null()) {
            return Err(Error::argument(format!("`characters[{index}]` is null")));
        }
        self.addresses.clear();
        self.addresses
            .extend(characters.iter().map(|pointer| pointer.addr()));
        self.addresses.sort_unstable();
        if self.addresses.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::argument("`characters` holds one character twice"));
        }
        Ok(())
    }
}

/// Makes a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_crowd_new(crowd: *mut *mut AnydownCrowd) -> AnydownStatus {
    ffi_call(|| {
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("crowd", crowd) }?;
        output.write(into_handle(AnydownCrowd::default()));
        Ok(())
    })
}

/// Frees it, and none of its characters.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_crowd_free(crowd: Option<Box<AnydownCrowd>>) {
    drop(crowd);
}

/// Runs one tick of `count` characters, which block, push and ride one another. Each array holds `count` values. Their order does not matter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_crowd_step(
    crowd: Option<&mut AnydownCrowd>,
    scene: Option<&AnydownScene>,
    characters: *const *mut AnydownCharacter,
    inputs: *const AnydownInput,
    count: usize,
    time: f64,
    dt: f64,
    states: *mut AnydownState,
) -> AnydownStatus {
    ffi_call(|| {
        let crowd = non_null("crowd", crowd)?;
        let scene = non_null("scene", scene)?;
        let surroundings = scene
            .level
            .surroundings(finite_time(time)?, tick_length(dt)?);
        if count == 0 {
            return Ok(());
        }
        if characters.is_null() || inputs.is_null() || states.is_null() {
            return Err(Error::argument(
                "`characters`, `inputs` or `states` is null",
            ));
        }
        // SAFETY: the header requires `characters` to hold `count` values.
        let characters = unsafe { std::slice::from_raw_parts(characters, count) };
        // SAFETY: the header requires `inputs` to hold `count` values.
        let inputs = unsafe { std::slice::from_raw_parts(inputs, count) };
        crowd.check_distinct(characters)?;

        crowd.actors.clear();
        for (&character, input) in characters.iter().zip(inputs) {
            // SAFETY: a handle that is not null is valid.
            let mut actor = unsafe { &*character }.actor.clone();
            actor.input = input_from_host(input, &scene.space);
            crowd.actors.push(actor);
        }
        crowd.crowd.step(&mut crowd.actors, &surroundings);
        for (index, actor) in crowd.actors.drain(..).enumerate() {
            // SAFETY: the header requires `states` to have room for `count` values.
            unsafe { states.add(index).write(state_to_host(&actor, &scene.space)) };
            // SAFETY: the handle is valid, and the header requires the call to have it to itself.
            unsafe { &mut *characters[index] }.actor = actor;
        }
        Ok(())
    })
}
