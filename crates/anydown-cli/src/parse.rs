//! Parses the numbers and vectors on the command line.

use std::ffi::OsString;

use anydown::glam::Vec3;

/// The largest coordinate in metres, which is also the largest in a scene.
const MAX_COORDINATE: f32 = 1e9;

/// Rewrites `--at A B` as `--at A --at B`.
///
/// clap lets a flag take either several values or values that begin with a minus sign, not both.
pub(crate) fn repeat_at_flag(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut rewritten: Vec<OsString> = Vec::new();
    for argument in arguments {
        let follows_point = matches!(&rewritten[..], [.., flag, _] if flag == "--at");
        if follows_point && argument.to_str().is_some_and(looks_like_point) {
            rewritten.push("--at".into());
        }
        rewritten.push(argument);
    }
    rewritten
}

/// Returns whether `text` begins with a number and a comma.
fn looks_like_point(text: &str) -> bool {
    text.split_once(',')
        .is_some_and(|(first, _)| first.trim().parse::<f32>().is_ok())
}

/// Parses a vector that is written as `X,Y,Z`.
pub(crate) fn vector(text: &str) -> Result<Vec3, String> {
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

/// Parses a number, and rejects one that would overflow an `f32`.
pub(crate) fn number(text: &str) -> Result<f32, String> {
    let value = text.parse::<f32>().map_err(|error| error.to_string())?;
    if value.is_infinite() && text.contains(|letter: char| letter.is_ascii_digit()) {
        return Err(format!("`{text:.40}` is too large"));
    }
    Ok(value)
}

/// Rejects a coordinate that is too far from the origin. `word` is how it was written.
pub(crate) fn check_coordinate(word: &str, value: f32) -> Result<f32, String> {
    if value.abs() <= MAX_COORDINATE {
        return Ok(value);
    }
    Err(format!(
        "`{word:.40}` is too far off: a coordinate is from -{MAX_COORDINATE:e} to {MAX_COORDINATE:e}"
    ))
}

/// Returns the error message for `count` numbers where one or two `points` were expected.
pub(crate) fn wrong_count(points: usize, count: usize) -> String {
    let expected = if points == 1 {
        "a point is three numbers, X,Y,Z"
    } else {
        "a pair of points is six numbers"
    };
    format!("{expected}, and this has {count}")
}
