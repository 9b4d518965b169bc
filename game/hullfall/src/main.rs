//! Hullfall's window. It sends the player's input to a client, and draws what the client knows. It holds no rules.
//!
//! Each folder imports only from the folders below it in this table. `tests/layers.rs` reads the table
//! and checks that.
//!
//! | folder | job |
//! | --- | --- |
//! | `app` | the command line, building the app, switching games, `--json` and `--screenshot` |
//! | `hud` | what is drawn over the world during play, and the chat |
//! | `sandbox` | the gravity inspector and the navigation bot |
//! | `sound` | choosing, synthesizing and mixing sounds |
//! | `menu` | the menus |
//! | `world` | drawing the 3D world |
//! | `ui` | immediate-mode 2D drawing, and the game's wording |
//! | `input` | key bindings, and turning input into the client's controls |
//! | `camera` | the camera, and the player's aim |
//! | `session` | starting a game, its state in this frame, and the player's profile |
//! | `base` | the phases of a frame, the colours, and error reporting |
//!
//! [`base::FramePhase`] lists the steps of a frame in order.

mod app;
mod base;
mod camera;
mod hud;
mod input;
mod menu;
mod sandbox;
mod session;
mod sound;
mod ui;
mod world;

use bevy::app::AppExit;

use self::base::exit;

fn main() {
    let result = app::run().unwrap_or_else(|error| {
        exit::fail(error);
        AppExit::error()
    });
    exit::end_process(&result)
}
