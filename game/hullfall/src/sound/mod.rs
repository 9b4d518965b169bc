//! Music and positional sound, all synthesized in code. With no output device, the game is silent.
//!
//! | module | job | runs on |
//! | --- | --- | --- |
//! | `director` | choosing what is heard, from the game's state | the game's thread |
//! | `engine` | mixing it | the device's thread |
//! | `music`, `effects` | making it, out of what is in `dsp` | |
//! | `device` | feeding the sound card | |
//! | `export` | rendering to a file instead | |

mod device;
mod director;
mod dsp;
mod effects;
mod engine;
mod export;
mod music;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, RandomState};

use anydown::Pose;
use bevy::prelude::*;

pub(crate) use self::export::{ExportOptions, export};

use self::device::Output;
use self::director::{Director, Listener};
use crate::base::{FramePhase, MenuStatus, exit};
use crate::camera::View;
use crate::menu::Menu;
use crate::session::Session;
use crate::session::saves::Saves;

pub(crate) fn plugin(app: &mut App) {
    // The music is different each time that the game is started.
    let seed = RandomState::new().hash_one(());
    match device::open(seed) {
        Ok(output) => {
            app.insert_non_send(output)
                .add_systems(Update, direct.in_set(FramePhase::DrawWorld));
        }
        Err(cause) => exit::eprint(format!("{cause}, so the game is silent.")),
    }
}

fn direct(
    session: Res<Session>,
    view: Res<View>,
    menu: Res<Menu>,
    menu_status: Res<MenuStatus>,
    saves: Res<Saves>,
    mut output: NonSendMut<Output>,
    mut director: Local<Director>,
) {
    let listener = Listener {
        pose: Pose::new(view.transform.translation, view.transform.rotation),
        settings: saves.settings(),
        menu_feedback: menu.feedback,
        is_paused: menu_status.is_pausing,
    };
    director.update(&session, &listener, &mut output.remote);
}
