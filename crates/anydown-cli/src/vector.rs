//! Vectors on the command line, in CSV files and in output for people.

use std::ffi::OsString;
use std::path::Path;

use anydown::formats::Problem;
use anydown::glam::Vec3;

/// Rewrites `--at A B` as `--at A --at B`. clap takes either many values or a leading minus, not both.
pub(crate) fn one_flag_each(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut rewritten: Vec<OsString> = Vec::new();
    for argument in arguments {
        let follows_point = matches!(&rewritten[..], [.., flag, _] if flag == "--at");
        let is_point =
            |text: &str| text.split_once(',').is_some_and(|(first, _)| first.trim().parse::<f32>().is_ok());
        if follows_point && argument.to_str().is_some_and(is_point) {
            rewritten.push("--at".into());
        }
        rewritten.push(argument);
    }
    rewritten
}

pub(crate) fn parse(text: &str) -> Result<Vec3, String> {
    from_words(&text.split(',').collect::<Vec<_>>()).map(|[point]| point)
}

fn from_words<const N: usize>(words: &[&str]) -> Result<[Vec3; N], String> {
    let number = |word: &str| {
        let number = word.trim().parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| format!("`{word:.40}` is not a finite number"))
    };
    if words.len() != N * 3 {
        let wanted =
            if N == 1 { "a point is three numbers, X,Y,Z" } else { "a pair of points is six numbers" };
        return Err(format!("{wanted}, and this has {}", words.len()));
    }
    let numbers = words.iter().map(|word| number(word)).collect::<Result<Vec<f32>, _>>()?;
    Ok(std::array::from_fn(|point| Vec3::from_slice(&numbers[point * 3..])))
}

/// `N` points a row, between commas, semicolons or tabs. A first row with no number in it is a heading.
pub(crate) fn read_csv<const N: usize>(path: &Path) -> Result<Vec<[Vec3; N]>, Problem> {
    let bytes = std::fs::read(path)
        .map_err(|error| Problem::new(path, format!("the file cannot be read: {error}"), "check the path"))?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let mut options = csv::ReaderBuilder::new();
    options.has_headers(false).flexible(true).trim(csv::Trim::All);
    options.delimiter([b';', b'\t'].into_iter().find(|mark| bytes.contains(mark)).unwrap_or(b','));
    let mut points = Vec::new();
    for (index, row) in options.from_reader(text.as_bytes()).records().enumerate() {
        let fault = |cause: String, place: Option<&csv::Position>| {
            // A row's position is where the last one ended, before any blank lines.
            let rest = text.get(place.map_or(0, |place| place.byte() as usize)..).unwrap_or_default();
            Problem::new(path, cause, format!("write each row as {}, in UTF-8", ["X,Y,Z"; N].join(",")))
                .at(text, text.len() - rest.trim_start().len())
        };
        let row = row.map_err(|error| fault(error.to_string(), error.position()))?;
        let mut words: Vec<&str> = row.iter().collect();
        while words.pop_if(|word| word.is_empty()).is_some() {}
        let is_heading =
            index == 0 && words.len() == N * 3 && words.iter().all(|word| word.parse::<f32>().is_err());
        if !is_heading && !words.is_empty() {
            points.push(from_words(&words).map_err(|cause| fault(cause, row.position()))?);
        }
    }
    Ok(points)
}

/// To the millimetre, with no minus sign on a zero.
pub(crate) fn show(vector: Vec3) -> String {
    let [x, y, z] = vector.to_array().map(|part| if part.abs() < 5e-4 { 0.0 } else { part });
    format!("({x:.3}, {y:.3}, {z:.3})")
}
