//! Times, as people's files spell them. One with no offset from UTC is taken to be in UTC.

use jiff::civil::{self, Date};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::Offset;

use crate::data::{Time, time_of};

/// Spellings that say which number is the month. A space stands for any spaces, or none.
const DAYS: [&str; 16] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d. %m. %Y",
    "%d.%m.%y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d %b %y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %d %Y",
    "%b %d %Y",
    "%m %d, %Y",
];
/// Spellings that do not, with the month first and with the day first.
const SWAPPABLE: [[&str; 2]; 3] =
    [["%m/%d/%Y", "%d/%m/%Y"], ["%m/%d/%y", "%d/%m/%y"], ["%m-%d-%Y", "%d-%m-%Y"]];
const WEEKDAYS: [&str; 3] = ["%A, ", "%a, ", "%a "];
const CLOCKS: [&str; 6] =
    ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M", "%H.%M.%S", "%H.%M"];
const OFFSETS: [&str; 3] = ["%:z", "%z", "%:::z"];
/// The days from Excel's day 0 to 1970.
const EXCEL_1970: f64 = 25_569.0;

/// What a cell may mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spelled {
    Plain(Time),
    /// As in 13/01/2024, which tells how to read the others.
    Telling {
        time: Time,
        day_first: bool,
    },
    /// As in 02/01/2024.
    Swappable {
        month_first: Time,
        day_first: Time,
    },
}

/// What a column's bare numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Numbers {
    SinceEpoch,
    /// 20240131, or 20240131235959.
    Digits,
    /// 45322.5, as a spreadsheet saves a date that has lost its format.
    ExcelDays,
}

impl Numbers {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str> + Clone, is_named_date: bool) -> Self {
        let mut cells = cells.filter(|cell| !cell.is_empty());
        let is_excel = |cell| decimal(cell).is_some_and(|days| (2e4..7e4).contains(&days));
        let is_filled = cells.clone().next().is_some();
        if is_filled && cells.clone().all(|cell| digits(cell).is_some()) {
            Self::Digits
        } else if is_filled && is_named_date && cells.all(is_excel) {
            Self::ExcelDays
        } else {
            Self::SinceEpoch
        }
    }
}

/// The usual case, and a quick one: a whole number of seconds.
#[inline(always)]
pub(super) fn whole_seconds(cell: &[u8]) -> Option<Time> {
    let add =
        |sum: Time, digit: &u8| digit.is_ascii_digit().then(|| sum * 10 + Time::from(digit - b'0'));
    (1..=11).contains(&cell.len()).then(|| cell.iter().try_fold(0, add))?.map(|it| it * 1000)
}

/// Reads times. A column mostly keeps to one spelling, so the last one is tried first.
#[derive(Default)]
pub(super) struct Parser {
    day: usize,
}

impl Parser {
    pub fn parse(&mut self, text: &str, numbers: Numbers) -> Option<Spelled> {
        if let Some(number) = decimal(text) {
            return Some(Spelled::Plain(match numbers {
                Numbers::SinceEpoch => time_of(number).ok()?,
                Numbers::Digits => digits(text)?,
                Numbers::ExcelDays => time_of(((number - EXCEL_1970) * 86_400.0).round()).ok()?,
            }));
        }
        if let Ok(iso) = DateTimeParser::new().parse_pieces(text) {
            let offset = iso.to_numeric_offset().unwrap_or(Offset::UTC);
            return instant(iso.date(), (iso.time().unwrap_or_default(), offset))
                .map(Spelled::Plain);
        }
        let weekday = text.starts_with(char::is_alphabetic).then(|| first_of(&WEEKDAYS, text));
        let text = weekday.flatten().map_or(text, |(_, rest)| rest);
        let (day, spelled) = std::iter::once(self.day)
            .chain(0..DAYS.len() + SWAPPABLE.len())
            .find_map(|day| Some((day, spelled(day, text)?)))?;
        self.day = day;
        Some(spelled)
    }
}

/// `day` counts through [`DAYS`] and then [`SWAPPABLE`].
fn spelled(day: usize, text: &str) -> Option<Spelled> {
    let Some(swappable) = day.checked_sub(DAYS.len()) else {
        let (date, rest) = date(DAYS[day], text)?;
        return instant(date, clock(rest)?).map(Spelled::Plain);
    };
    let readings = SWAPPABLE[swappable].map(|format| date(format, text));
    let clock = clock(readings[0].or(readings[1])?.1)?;
    Some(match readings.map(|reading| instant(reading?.0, clock)) {
        [Some(a), Some(b)] if a == b => Spelled::Plain(a),
        [Some(month_first), Some(day_first)] => Spelled::Swappable { month_first, day_first },
        [a, b] => Spelled::Telling { time: a.or(b)?, day_first: b.is_some() },
    })
}

fn date<'a>(format: &str, text: &'a str) -> Option<(Date, &'a str)> {
    let (parts, rest) = first_of(&[format], text)?;
    // %Y would take 24 for the year 24, and %y the first half of 2024.
    let is_whole = !rest.starts_with(|next: char| next.is_ascii_digit());
    parts.to_date().ok().filter(|date| date.year() >= 1000 && is_whole).map(|date| (date, rest))
}

/// What follows the date, if anything does: the time of day, and the zone.
fn clock(text: &str) -> Option<(civil::Time, Offset)> {
    let text = text.trim_start_matches([' ', ',', 'T']).trim_start_matches("at ");
    if text.is_empty() {
        return Some((civil::Time::midnight(), Offset::UTC));
    }
    // Newer systems put a narrow space before AM and PM.
    let spaced = text.contains('\u{202f}').then(|| text.replace('\u{202f}', " "));
    let text = spaced.as_deref().unwrap_or(text);
    let formats = if text.contains(['M', 'm']) { &CLOCKS[..] } else { &CLOCKS[2..] };
    let (parts, zone) = first_of(formats, text)?;
    // A zone's name, such as CST, stands for several, and is passed over.
    let zone = zone.split('(').next()?.trim();
    let offset = match zone.trim_start_matches(|letter: char| letter.is_ascii_uppercase()) {
        "" => Offset::UTC,
        offset => OFFSETS.iter().find_map(|it| BrokenDownTime::parse(it, offset).ok())?.offset()?,
    };
    Some((parts.to_time().ok()?, offset))
}

fn first_of<'a>(formats: &[&str], text: &'a str) -> Option<(BrokenDownTime, &'a str)> {
    let (parts, used) =
        formats.iter().find_map(|it| BrokenDownTime::parse_prefix(it, text).ok())?;
    Some((parts, text.get(used..)?))
}

fn instant(date: Date, (time, offset): (civil::Time, Offset)) -> Option<Time> {
    Some(offset.to_timestamp(date.to_datetime(time)).ok()?.as_millisecond())
}

fn decimal(text: &str) -> Option<f64> {
    // 1.5E+12 is what a spreadsheet leaves of a time, and NaN is none.
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','));
    is_plain.then(|| text.parse().or_else(|_| text.replace(',', ".").parse()).ok())?
}

fn digits(text: &str) -> Option<Time> {
    let format = if text.len() == 8 { "%Y%m%d" } else { "%Y%m%d%H%M%S" };
    let parts =
        BrokenDownTime::parse(format, text).ok().filter(|_| matches!(text.len(), 8 | 14))?;
    let date = parts.to_date().ok().filter(|date| (1970..2100).contains(&date.year()))?;
    instant(date, (parts.to_time().unwrap_or_default(), Offset::UTC))
}

/// Whether this is a date, or a number too large for anything but a time.
pub(super) fn is_time(cell: &str) -> bool {
    decimal(cell).map_or_else(|| is_readable(cell), |number| number > 1e7)
}

pub(super) fn is_readable(cell: &str) -> bool {
    Parser::default().parse(cell, Numbers::SinceEpoch).is_some()
}

/// Whether this is a time of day with no date.
pub(super) fn is_clock(cell: &str) -> bool {
    cell.contains(':') && clock(cell).is_some()
}
