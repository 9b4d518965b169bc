//! Reads the command line, starts the first game, and builds the Bevy app round it.

mod arguments;
mod display;
mod frame_times;
mod graphics;
mod off_screen;
mod report;
mod screenshot;
mod switch_game;

use std::io::{self, Write};
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::winit::WinitPlugin;
use bevy_anydown::SceneryPlugin;
use clap::Parser;

use self::arguments::Arguments;
use crate::base::{self, AnyError, FramePhase, exit};
use crate::camera::{self, View};
use crate::input::{self, InputState};
use crate::sandbox::nav_bot::NavBot;
use crate::session::saves::Saves;
use crate::session::start::PlayerSetup;
use crate::session::{self, Session};
use crate::{hud, menu, sandbox, sound, ui, world};

/// The size at which the window opens, in pixels.
const WINDOW_SIZE: UVec2 = UVec2::new(1280, 720);

/// Does what the command line asks. If that opens the window, it returns when the window has closed.
pub(crate) fn run() -> Result<AppExit, AnyError> {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            exit::report_stdout_error(help.print());
            return Ok(AppExit::Success);
        }
    };
    if let Some(script) = arguments.completion_script() {
        exit::report_stdout_error(io::stdout().write_all(&script));
        return Ok(AppExit::Success);
    }
    if let Some(options) = arguments.sound_export() {
        let report = sound::export(options, &arguments.launch_options())?;
        exit::report_stdout_error(writeln!(io::stdout(), "{report}"));
        return Ok(AppExit::Success);
    }
    Ok(build(&arguments)?.run())
}

fn check_display() -> Result<(), AnyError> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err("there is no X display to open a window on\n  fix: run it on a desktop, or under `xvfb-run`".into());
    }
    Ok(())
}

fn bevy_plugins(is_off_screen: bool, is_taking_screenshot: bool) -> impl PluginGroup {
    let size = if is_off_screen {
        off_screen::SIZE
    } else {
        WINDOW_SIZE
    };
    let window = Window {
        title: "Hullfall".into(),
        resolution: size.into(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        })
        .set(LogPlugin {
            level: Level::WARN,
            filter: "winit=error,wgpu=error".into(),
            ..default()
        })
        .set(RenderPlugin {
            // A screenshot must not be taken while some shaders are still compiling.
            synchronous_pipeline_compilation: is_taking_screenshot,
            ..default()
        });
    if is_off_screen {
        plugins
            .disable::<WinitPlugin>()
            .add(ScheduleRunnerPlugin::run_loop(Duration::ZERO))
    } else {
        plugins
    }
}

/// Applies the flags that affect only the first game.
fn apply_first_game_flags(arguments: &Arguments, app: &mut App) {
    let session = app.world().resource::<Session>();
    let view = View::new(arguments.look.map(Vec2::from), session);
    let nav_bot = arguments
        .send_bot
        .map(|goal| NavBot::with_goal(goal.into(), session));
    app.insert_resource(view);
    app.insert_resource(nav_bot.unwrap_or_default());
    app.world_mut()
        .resource_mut::<InputState>()
        .is_inspector_open = arguments.inspect;
}

/// Builds the app. The arguments are checked and the first game is started before any window opens.
fn build(arguments: &Arguments) -> Result<App, AnyError> {
    let script = arguments.load_script()?;
    let screenshot = arguments.screenshot_request()?;
    let mut options = arguments.launch_options();
    let request = arguments.start_request(&mut options)?;
    if !arguments.off_screen {
        check_display()?;
    }
    let saves = Saves::open(arguments.profile.clone(), options.bot.is_some());
    let mut game = request.start_blocking(&PlayerSetup::new(&options, &saves), script.as_ref())?;
    if !arguments.skip_until.is_empty() {
        report::skip_until(&mut game.session, &arguments.skip_until)?;
    }

    let mut app = App::new();
    exit::close_on_sigterm(&mut app)?;
    app.add_plugins((
        bevy_plugins(arguments.off_screen, screenshot.is_some()),
        SceneryPlugin,
    ))
    .insert_resource(saves)
    .insert_resource(options)
    .add_plugins((
        base::plugin,
        switch_game::plugin,
        graphics::plugin,
        input::plugin,
        session::plugin,
        camera::plugin,
        world::plugin,
        sandbox::plugin,
        sound::plugin,
        ui::plugin,
        hud::plugin,
        menu::plugin,
    ));
    switch_game::install(game, app.world_mut());
    apply_first_game_flags(arguments, &mut app);
    if arguments.json {
        app.add_systems(Update, report::print.after(FramePhase::DrawMenu));
    }
    if arguments.off_screen {
        app.add_plugins(off_screen::plugin);
    } else {
        app.add_plugins(display::plugin);
    }
    if let Some(seconds) = arguments.frame_times {
        frame_times::schedule(&mut app, Duration::from_secs(seconds.into()));
    }
    if let Some(request) = screenshot {
        screenshot::schedule(&mut app, request);
    }
    Ok(app)
}
