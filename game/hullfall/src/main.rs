//! Hullfall's window. It turns keys into commands for `hullfall-sim`, and draws what comes back.

mod air;
mod arguments;
mod art;
mod canvas;
mod controls;
mod decals;
mod dust;
mod exit;
mod figure;
mod glow;
mod hud;
mod inspector;
mod link;
mod markers;
mod menu;
mod palette;
mod quality;
mod raid;
mod report;
mod saves;
mod scout;
mod screenshot;
mod session;
mod sky;
mod sound;
mod sparks;
mod start;
mod streaming;
mod view;
mod wording;

use std::process::ExitCode;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy_anydown::SceneryPlugin;
use clap::Parser;

use crate::arguments::Arguments;
use crate::saves::Saves;
use crate::session::Session;
use crate::start::{Player, Status};

type Failure = Box<dyn std::error::Error>;

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Listen,
    Play,
    Follow,
    /// The world.
    Draw,
    /// The screen.
    Write,
}

fn main() -> ExitCode {
    let exit = run().unwrap_or_else(|failure| {
        exit::fail(failure);
        AppExit::error()
    });
    exit::code(&exit)
}

fn run() -> Result<AppExit, Failure> {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            exit::fail_if_unwritten(help.print());
            return Ok(AppExit::Success);
        }
    };
    if let Some(script) = arguments.completions() {
        exit::fail_if_unwritten(std::io::Write::write_all(&mut std::io::stdout(), &script));
        return Ok(AppExit::Success);
    }
    Ok(build(arguments)?.run())
}

fn build(arguments: Arguments) -> Result<App, Failure> {
    let script = arguments.script()?;
    let shot = arguments.screenshot()?;
    let mut defaults = arguments.defaults();
    let start = arguments.start(&mut defaults)?;
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(
            "there is no X display to open a window on\n  fix: run it on a desktop, or under `xvfb-run`"
                .into(),
        );
    }
    let saves = Saves::open(arguments.profile.clone(), arguments.bot.is_some());
    let name = arguments
        .name
        .clone()
        .unwrap_or_else(|| saves.settings().name.clone());
    let player = Player::new(name, &saves, arguments.bot);
    let mut started = start.now(&player, script.as_ref(), &Status::default())?;
    report::skip_until(&mut started.0, &arguments.skip_until)?;

    let window = Window {
        title: "Hullfall".into(),
        resolution: (1280, 720).into(),
        ..default()
    };
    let log = LogPlugin {
        level: bevy::log::Level::WARN,
        filter: "winit=error,wgpu=error".into(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        })
        .set(log)
        .set(RenderPlugin {
            synchronous_pipeline_compilation: shot.is_some(),
            ..default()
        });
    let mut app = App::new();
    exit::close_on_sigterm(&mut app)?;
    app.add_plugins((plugins, SceneryPlugin))
        .configure_sets(
            Update,
            (
                Phase::Listen,
                Phase::Play,
                Phase::Follow,
                Phase::Draw,
                Phase::Write,
            )
                .chain(),
        )
        .insert_resource(saves)
        .insert_resource(defaults)
        .add_plugins((
            start::plugin,
            controls::plugin,
            session::plugin,
            saves::plugin,
            view::plugin,
            quality::plugin,
        ))
        .add_plugins((
            sky::plugin,
            air::plugin,
            streaming::plugin,
            markers::plugin,
            decals::plugin,
            scout::plugin,
            inspector::plugin,
            dust::plugin,
        ))
        .add_plugins((
            art::plugin,
            glow::plugin,
            figure::plugin,
            raid::plugin,
            sparks::plugin,
            sound::plugin,
        ))
        .add_plugins((canvas::plugin, hud::plugin, menu::plugin));
    started.install(app.world_mut());
    let session = app.world().resource::<Session>();
    let view = view::View::new(arguments.look.map(Vec2::from), session);
    let scout = scout::Scout::new(arguments.send_bot.map(Into::into), session);
    app.insert_resource(view).insert_resource(scout);
    app.world_mut()
        .resource_mut::<controls::Controls>()
        .inspects = arguments.inspect;
    if arguments.json {
        app.add_systems(Update, report::print.after(Phase::Write));
    }
    shot.into_iter()
        .for_each(|shot| screenshot::arrange(&mut app, shot));
    Ok(app)
}
