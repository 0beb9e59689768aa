//! Finds columns by their usual names.

use super::options::Column;
use super::record::{number, shown};
use super::table::{Cells, Sample};
use crate::Result;
use crate::error::ensure;

/// A title and notes may stand in this many rows above the header.
const TITLE_ROWS: usize = 20;

// Each list is in order of preference, and spelled as `simplify` leaves a name.
pub(super) const USER: &str = "userid user uid customerid reviewerid visitorid memberid clientid \
    accountid shopperid buyerid profileid personid playerid readerid authorid custid useridx \
    customernumber customerno customeruniqueid customeremail useremail email billingemail \
    customer reviewer visitor member client buyer shopper person rater critic username \
    customername reviewername reviewprofilename profilename users sessionid session v1";
pub(super) const ITEM: &str = "itemid item iid movieid productid asin parentasin sku productsku \
    itemsku lineitemsku variantsku stockcode productcode itemcode itemnumber articleid variantid \
    isbn bookid filmid animeid songid trackid artistid albumid gameid appid businessid recipeid \
    jokeid beerid beerbeerid courseid contentid videoid placeid hotelid restaurantid showid \
    itemidx product movie film book song track artist album game article joke items v2";
pub(super) const RATING: &str = "rating ratings overall stars starrating bookrating userrating \
    yourrating myrating ratingvalue reviewrating reviewscore reviewoverall score myscore rate \
    vote grade preference liked like label value v3";
pub(super) const COUNT: &str = "quantity qty lineitemquantity quantitypurchased plays playcount \
    listencount listens count purchases purchasecount clicks views weight";
pub(super) const TITLE: &str = "title movietitle booktitle producttitle itemtitle filmtitle \
    productname itemname lineitemname moviename";
pub(super) const YEAR: &str = "year releaseyear yearofpublication publicationyear";
pub(super) const GENRES: &str = "genres genre class categories category productcategory";
pub(super) const IMDB: &str = "imdbid const tconst";

/// A row that names columns.
pub(super) struct Header<'a> {
    pub row: &'a Cells,
    /// The rows of the sample that follow.
    pub below: &'a [Cells],
    names: Vec<String>,
}

impl<'a> Header<'a> {
    /// Each row of the sample that has words in it and no data above it.
    pub fn candidates(sample: &'a Sample) -> impl Iterator<Item = Self> {
        let could_be = |&(place, row): &(usize, &Cells)| {
            let is_data = |above: &Cells| above.cells.len() >= row.cells.len() && has_number(above);
            row.cells.len() > 1
                && row.cells.iter().any(|cell| cell.contains(char::is_alphabetic))
                && !sample.rows[..place].iter().any(is_data)
        };
        sample.rows.iter().enumerate().take(TITLE_ROWS).filter(could_be).map(|(place, row)| {
            let names = row.cells.iter().map(|cell| simplify(cell)).collect();
            Self { row, below: &sample.rows[place + 1..], names }
        })
    }

    /// The column with the most preferred of these names.
    pub fn find(&self, usual: &str) -> Result<Option<usize>> {
        let found = usual.split(' ').find(|name| self.names.iter().any(|own| own == name));
        found.map_or(Ok(None), |name| self.only(name))
    }

    /// The column that the caller chose, or else the usual one.
    pub fn choose(&self, chosen: Option<&Column>, usual: &str) -> Result<Option<usize>> {
        match chosen {
            None => self.find(usual),
            Some(Column::Named(name)) => self.only(&simplify(name)),
            Some(&Column::At(place)) => Ok(Some(place)),
            Some(Column::Ignored) => Ok(None),
        }
    }

    /// The simplified names, by column.
    pub fn names(&self) -> impl Iterator<Item = (usize, &str)> {
        self.names.iter().map(String::as_str).enumerate()
    }

    fn only(&self, name: &str) -> Result<Option<usize>> {
        let mut places = self.names().filter(|&(_, own)| own == name).map(|(place, _)| place);
        let first = places.next();
        ensure!(
            places.next().is_none(),
            InvalidFile,
            "line {}: two columns are named {}; choose one by its place with the columns option",
            self.row.line,
            shown(name)
        );
        Ok(first)
    }
}

pub(super) fn has_number(row: &Cells) -> bool {
    row.cells.iter().any(|cell| number(cell.as_bytes()).is_ok())
}

/// Whether a cell is the usual name of a user, item or rating column.
pub(super) fn is_usual(cell: &str) -> bool {
    let name = simplify(cell);
    [USER, ITEM, RATING].iter().any(|list| list.split(' ').any(|usual| usual == name))
}

/// "User ID", RecBole's "user_id:token" and "userId (required)" all become "userid".
fn simplify(name: &str) -> String {
    let typed = name
        .rsplit_once(':')
        .filter(|(_, kind)| ["token", "float"].contains(&kind.trim_end_matches("_seq")));
    let name = typed.map_or(name, |(name, _)| name);
    let name = name.split_once(" (").map_or(name, |(name, _)| name);
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
