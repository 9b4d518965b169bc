//! Vectors on the command line and in output for people.

use std::ffi::OsString;

use anydown::glam::Vec3;

/// The largest coordinate in metres, which is also the largest in a scene.
const MAX_COORDINATE: f32 = 1e9;

/// Rewrites `--at A B` as `--at A --at B`. clap takes either many values or a leading minus, not both.
pub(crate) fn one_flag_each(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut rewritten: Vec<OsString> = Vec::new();
    for argument in arguments {
        let follows_point = matches!(&rewritten[..], [.., flag, _] if flag == "--at");
        let is_point = |text: &str| {
            text.split_once(',')
                .is_some_and(|(first, _)| first.trim().parse::<f32>().is_ok())
        };
        if follows_point && argument.to_str().is_some_and(is_point) {
            rewritten.push("--at".into());
        }
        rewritten.push(argument);
    }
    rewritten
}

/// Reads `X,Y,Z`.
pub(crate) fn parse(text: &str) -> Result<Vec3, String> {
    let words = Vec::from_iter(text.split(',').map(str::trim));
    let [x, y, z] = words[..] else {
        return Err(wrong_count(1, words.len()));
    };
    let coordinate = |word: &str| match word.parse::<f32>() {
        Ok(value) if !value.is_nan() => check_coordinate(word, value),
        _ => Err(format!("`{word:.40}` is not a number")),
    };
    Ok(Vec3::new(coordinate(x)?, coordinate(y)?, coordinate(z)?))
}

/// Reads a number, and refuses one that is too large for an `f32`, which would become infinity.
pub(crate) fn parse_number(text: &str) -> Result<f32, String> {
    let value = text.parse::<f32>().map_err(|error| error.to_string())?;
    if value.is_infinite() && text.contains(|letter: char| letter.is_ascii_digit()) {
        return Err(format!("`{text:.40}` is too large"));
    }
    Ok(value)
}

/// Refuses a coordinate that is too far off. `word` is how it was written.
pub(crate) fn check_coordinate(word: &str, value: f32) -> Result<f32, String> {
    if value.abs() <= MAX_COORDINATE {
        return Ok(value);
    }
    Err(format!(
        "`{word:.40}` is too far off: a coordinate is from -{MAX_COORDINATE:e} to {MAX_COORDINATE:e}"
    ))
}

/// Says that `count` numbers were given for one point, or for a pair of `points`.
pub(crate) fn wrong_count(points: usize, count: usize) -> String {
    let wanted = if points == 1 {
        "a point is three numbers, X,Y,Z"
    } else {
        "a pair of points is six numbers"
    };
    format!("{wanted}, and this has {count}")
}

/// To the millimetre, with no minus sign on a zero.
pub(crate) fn show(vector: Vec3) -> String {
    let [x, y, z] = vector
        .to_array()
        .map(|part| if part.abs() < 5e-4 { 0.0 } else { part });
    format!("({x:.3}, {y:.3}, {z:.3})")
}
