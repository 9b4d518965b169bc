use std::path::PathBuf;
use std::time::Duration;

use hullfall_net::{Bot, Client, Farewell, Happening, Invite, Reminder, Running, SeatKey, Temper};
use serde_json::json;

use crate::Outcome;
use crate::output::{eprint, print};

const LOOK_EVERY: Duration = Duration::from_millis(20);
const REPORT_EVERY: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// From the host. The sentence that it came in will do
    #[arg(required = true)]
    invite: Vec<String>,
    /// What the others see it as
    #[arg(long, default_value = "Bot")]
    name: String,
    /// Keep the key to its seat in this folder, so that it gets the seat back after a restart
    #[arg(long, value_name = "FOLDER")]
    profile: Option<PathBuf>,
    /// Decides what it does
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How much it risks in a heist
    #[arg(long, value_enum, default_value_t)]
    temper: Temper,
}

/// Everyone that the client is drawing, itself first.
fn sighting(client: &Client, now: Duration) -> Option<serde_json::Value> {
    let moment = client.frame(now)?.later;
    let players = moment.figures.iter().map(|figure| {
        let name = client.roster().iter().find(|(id, _)| *id == figure.id).map(|(_, name)| name);
        json!({ "seat": figure.id, "name": name, "position": figure.actor.character.position, "state": figure.actor.character.stance })
    });
    Some(
        json!({ "time": moment.time, "players": Vec::from_iter(players), "corrections": client.stats().corrections }),
    )
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Outcome {
    let bot = Bot::new(arguments.seed, arguments.temper);
    let invite: Invite = arguments.invite.join(" ").parse()?;
    let key = match &arguments.profile {
        Some(folder) => SeatKey::claim(folder, &arguments.name)?,
        None => SeatKey::random(),
    };
    let guest = Running::join(&invite, &arguments.name, key, |guest| {
        guest.client.hand_to(bot)
    })?;
    let (is_interrupted, mut reported) = (crate::interruption()?, Duration::ZERO);
    let mut reminder = Reminder::default();
    while !is_interrupted() {
        std::thread::sleep(LOOK_EVERY);
        if let Some(waiting) = guest.with(|guest, now| reminder.due(guest.client.waiting(), now)) {
            eprint(waiting);
        }
        let (farewell, happenings, sighting) = guest.with(|guest, now| {
            let is_due = json && now >= reported + REPORT_EVERY;
            reported = if is_due { now } else { reported };
            (
                guest.client.farewell().cloned(),
                guest.client.take_happenings(),
                is_due.then(|| sighting(&guest.client, now)).flatten(),
            )
        });
        sighting.into_iter().for_each(print);
        for happening in happenings {
            if let Happening::Chat(from, text) = happening {
                eprint(from.map_or(String::new(), |from| format!("<{from}> ")) + &text);
            }
        }
        if let Some(farewell) = farewell {
            print(if json {
                json!({ "farewell": farewell.to_string() }).to_string()
            } else {
                farewell.to_string()
            });
            return Ok(farewell == Farewell::Closed);
        }
    }
    Ok(true)
}
