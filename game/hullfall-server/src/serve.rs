use std::path::PathBuf;
use std::sync::mpsc::channel;
use std::time::Duration;

use hullfall_net::{HostOptions, Hosting};
use serde_json::json;

use crate::{Outcome, print};

const COMMANDS: &str = "Type who, invite, say TEXT, remove NAME, reload or quit.";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh or built-in scene
    #[arg(long, default_value = "foundry")]
    scene: PathBuf,
    /// Which `spheres` or `islands` to make
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    options: HostOptions,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Outcome {
    let hosting = Hosting::start(crate::load(&arguments.scene, arguments.seed)?, &arguments.options)?;
    let is_interrupted = crate::interruption()?;
    let say = |key: &str, text: String| print(if json { json!({ key: text }).to_string() } else { text });
    eprintln!("Pass this invite to your friends. {COMMANDS}");
    say("invite", hosting.invite().to_string());

    let (sender, typed) = channel();
    let console = sender.clone();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| console.send(line))
    });
    while !is_interrupted() {
        hosting.server.with(|server, _| server.host.take_log()).into_iter().for_each(|line| say("log", line));
        let Ok(line) = typed.recv_timeout(Duration::from_millis(50)) else { continue };
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("quit", _) => break,
            ("invite", _) => say("invite", hosting.invite().to_string()),
            ("who", _) => hosting
                .server
                .with(|server, _| server.host.roster())
                .into_iter()
                .for_each(|(_, name)| say("player", name)),
            ("say", text) => hosting.server.with(|server, _| server.host.notice(text.to_owned())),
            ("remove", name) if hosting.server.with(|server, _| server.host.remove(name)) => {
                say("invite", hosting.invite().to_string())
            }
            ("remove", name) => eprintln!("Nobody is called `{name}`."),
            ("reload", _) => match crate::load(&arguments.scene, arguments.seed) {
                Ok(world) => hosting.server.with(|server, _| server.host.reload(world)),
                Err(problem) => eprintln!("error: {problem}\nThe old scene stays."),
            },
            _ => eprintln!("{COMMANDS}"),
        }
    }
    Ok(true)
}
