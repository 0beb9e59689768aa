//! What single cells hold, and the refusal of those that are broken.

use crate::error::ensure;
use crate::read::options::Options;
use crate::read::record::{Record, number, shown};
use crate::{Code, Error, Result};

/// How spreadsheets, pandas, R and databases write a missing value.
const MISSING: [&str; 10] = ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "NaT", "NULL", "None", "\\N"];

#[inline]
pub(in crate::read) fn is_missing(text: &str) -> bool {
    text.len() <= 4 && MISSING.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether this stands where a row has no user. Case counts, since Nan, Na and Nat are names.
#[inline]
pub(super) fn is_nobody(id: &str) -> bool {
    !id.starts_with(|first: char| first.is_ascii_digit())
        && (MISSING.contains(&id)
            || ["nan", "null", "n/a", "undefined"].contains(&id)
            || ["guest", "anonymous"].iter().any(|word| word.eq_ignore_ascii_case(id)))
}

/// The rating or count in a column, or none if it is missing.
#[inline(always)]
pub(super) fn value_at(record: Record, column: usize, names: &[String]) -> Result<Option<f32>> {
    number(record.bytes(column)).map(Some).or_else(|fault| {
        let text = record.text(column);
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(&text));
        let meanings =
            [(&MISSING[..], None), (&["true", "yes"], Some(1.0)), (&["false", "no"], Some(0.0))];
        let meaning = meanings.into_iter().find(|(words, _)| is_among(words));
        meaning.map(|(_, value)| value).ok_or_else(|| refusal(record, column, names, fault))
    })
}

#[inline]
pub(super) fn number_at(record: Record, column: usize) -> Result<f32> {
    number(record.bytes(column)).map_err(|fault| refusal(record, column, &[], fault))
}

/// A field too many or too few would move the others into the wrong columns.
#[inline]
pub(in crate::read) fn check_width(record: Record, width: usize) -> Result<()> {
    let found = record.len();
    let fits = found == width || found > width && record.width() <= width;
    ensure!(fits, InvalidFile, "expected {width} fields, as in the first row, but found {found}");
    Ok(())
}

impl Options {
    #[inline(always)]
    pub(in crate::read) fn check_id(&self, id: &str, role: &str) -> Result<()> {
        let is_plain = !id.is_empty() && id.bytes().all(|byte| byte != b'\n' && byte != b'+');
        if is_plain { Ok(()) } else { self.check_odd_id(id, role) }
    }

    #[cold]
    fn check_odd_id(&self, id: &str, role: &str) -> Result<()> {
        ensure!(!id.is_empty(), InvalidFile, "the {role} is missing");
        let fault = "runs over several lines; is a quote left open?";
        ensure!(!id.contains('\n'), InvalidFile, "the {role} {fault}");
        if !is_rounded(id) {
            return Ok(());
        }
        let fault = format!(
            "the {role} {} is a long number that a spreadsheet has rounded, so different ones \
             would merge; export the file again with that column as text",
            shown(id)
        );
        self.doubt_id(&fault).map_err(|error| error.with(|facts| facts.value = Some(id.into())))
    }

    pub(super) fn refuse_totals(&self) -> Result<()> {
        self.doubt_id("this is a row of totals; take it out")
    }

    #[cold]
    fn doubt_id(&self, fault: &str) -> Result<()> {
        let error =
            Code::InvalidFile.because(format!("{fault}, or set literalIds to read it as it is"));
        if self.literal_ids { Ok(()) } else { Err(error.settled_by(&["literalIds"])) }
    }
}

/// 9.78014E+12 is all that Excel leaves of a barcode.
fn is_rounded(id: &str) -> bool {
    id.contains(['E', 'e']) && id.replace(',', ".").parse::<f64>().is_ok_and(|it| it >= 1e6)
}

#[cold]
pub(in crate::read) fn refusal(
    record: Record,
    column: usize,
    names: &[String],
    fault: &str,
) -> Error {
    let name = names.get(column).map(|name| format!(" ({})", shown(name))).unwrap_or_default();
    let value = record.text(column);
    Code::InvalidFile
        .because(format!("{} in column {}{name} {fault}", shown(&value), column + 1))
        .with(|facts| (facts.column, facts.value) = (Some(column), Some(value.into())))
}
