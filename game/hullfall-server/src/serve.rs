use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::mpsc::channel;
use std::time::Duration;

use hullfall_net::recording::Recorder;
use hullfall_net::{DEFAULT_PORT, Host, Hosting};
use serde_json::json;

use crate::{Outcome, print};

const COMMANDS: &str = "Type who, invite, say TEXT, remove NAME, reload or quit.";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh or built-in scene
    #[arg(long, default_value = "foundry")]
    scene: PathBuf,
    /// The address and UDP port to listen on
    #[arg(long, value_name = "IP:PORT", default_value_t = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())]
    listen: SocketAddr,
    /// The name or address that friends reach this machine by, if not its address on its own network
    #[arg(long, value_name = "HOST[:PORT]")]
    address: Option<String>,
    /// Record the game in this new file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Outcome {
    let host = Host::new(crate::load(&arguments.scene)?);
    let listener = Hosting::listen(arguments.listen)?;
    let host = host.recorded(arguments.record.as_deref().map(Recorder::create).transpose()?);
    let (hosting, is_interrupted) =
        (Hosting::start(host, listener, arguments.address.as_deref()), crate::interruption()?);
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
            ("reload", _) => match crate::load(&arguments.scene) {
                Ok(world) => hosting.server.with(|server, _| server.host.reload(world)),
                Err(problem) => eprintln!("error: {problem}\nThe old scene stays."),
            },
            _ => eprintln!("{COMMANDS}"),
        }
    }
    Ok(true)
}
