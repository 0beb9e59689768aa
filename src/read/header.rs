//! Finds columns by their usual names.

use super::options::Column;
use super::record::{number, shown};
use super::table::{Cells, Sample};
use crate::{Code, Result};

/// A title and notes may stand in this many rows above the header.
const TITLE_ROWS: usize = 20;

// Each list is in order of preference, and spelled as `simplify` leaves a name.
pub(super) const USER: &str = "userid user uid customerid reviewerid visitorid memberid clientid \
    accountid shopperid buyerid profileid personid playerid readerid authorid custid useridx \
    customernumber customerno usernumber customeruniqueid customeruserid customeruser customeremail useremail email billingemail emailaddress buyeremail \
    customer reviewer visitor member client buyer shopper person rater critic username \
    customername reviewername reviewprofilename profilename users sessionid session v1";
pub(super) const ITEM: &str = "itemid item iid movieid productid asin parentasin sku productsku \
    itemsku lineitemsku variantsku stockcode productcode itemcode articleid variantid itemnumber productnumber \
    isbn bookid filmid animeid songid trackid artistid albumid gameid appid businessid recipeid \
    jokeid beerid beerbeerid courseid contentid videoid placeid hotelid restaurantid showid \
    itemidx product movie film book song track artist album game article joke items v2";
pub(super) const RATING: &str = "rating ratings overall stars starrating bookrating userrating \
    yourrating myrating ratingvalue reviewrating reviewscore reviewoverall score myscore vote \
    preference liked like";
/// Beside a quantity, these are prices or something else again.
pub(super) const VAGUE_RATING: &str = "rate grade label value v3";
pub(super) const COUNT: &str = "quantity qty lineitemquantity quantitypurchased quantityordered \
    qtyordered orderedquantity orderquantity orderqty itemquantity itemqty productquantity \
    productqty quantitysold qtysold units unitssold unitsordered plays playcount listencount \
    listens count purchases purchasecount clicks views weight";
pub(super) const TIME: &str = "timestamp unixreviewtime unixtime datetime eventtime time \
    invoicedate orderdate ordertime orderedat purchasedate purchasetime purchasedat \
    orderpurchasetimestamp transactiondate transactiontime saledate reviewdate ratingdate \
    daterated ratedat playedat watchedat createdat datecreated created date ts reviewtime";
pub(super) const ORDER: &str = "orderid ordernumber orderno invoiceno invoicenumber invoiceid \
    invoice transactionid transactionno transactionnumber basketid cartid receiptid \
    receiptnumber billno amazonorderid transaction basket order sessionid session";
pub(super) const TITLE: &str = "title movietitle booktitle producttitle itemtitle filmtitle \
    productname itemname lineitemname moviename";
pub(super) const YEAR: &str = "year releaseyear yearofpublication publicationyear";
pub(super) const GENRES: &str = "genres genre class categories category productcategory \
    producttype";
pub(super) const DESCRIPTION: &str = "description productdescription itemdescription";
pub(super) const TAGS: &str = "tags keywords producttags";
pub(super) const BRAND: &str = "brand vendor manufacturer";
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
        sample
            .rows
            .iter()
            .enumerate()
            .take(TITLE_ROWS)
            .filter(could_be)
            .map(|(place, row)| Self::new(row, &sample.rows[place + 1..]))
    }

    pub fn new(row: &'a Cells, below: &'a [Cells]) -> Self {
        Self { row, below, names: row.cells.iter().map(|cell| simplify(cell)).collect() }
    }

    /// As [`Self::find`], but of two columns of one name it gives the first.
    pub fn first(&self, usual: &str) -> Option<usize> {
        let place = |name| self.names.iter().position(|own| own == name);
        usual.split_whitespace().find_map(place)
    }

    /// The first column of this name, whatever its case and punctuation.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.first(&simplify(name))
    }

    /// A column's simplified name.
    pub fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }

    /// The column with the most preferred of these names.
    pub fn find(&self, usual: &str) -> Result<Option<usize>> {
        let found = usual.split_whitespace().find(|name| self.names.iter().any(|own| own == name));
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
        let Some(first) = places.next() else { return Ok(None) };
        let Some(second) = places.next() else { return Ok(Some(first)) };
        let error = Code::InvalidFile.because(format!(
            "two columns are named {}; choose one by its place with the columns option",
            shown(name)
        ));
        let candidates = [first, second].into_iter().chain(places).collect();
        let error = error.with(|facts| facts.candidates = Some(candidates));
        Err(error.on_line(self.row.line).settled_by(&["columns"]))
    }
}

pub(super) fn has_number(row: &Cells) -> bool {
    row.cells.iter().any(|cell| number(cell.as_bytes()).is_ok())
}

/// Whether a cell is the usual name of any of an event's columns.
pub(super) fn is_usual(cell: &str) -> bool {
    is_among(cell, &[USER, ITEM, RATING, VAGUE_RATING, COUNT, TIME, ORDER])
}

pub(super) fn is_count(cell: &str) -> bool {
    is_among(cell, &[COUNT])
}

fn is_among(cell: &str, lists: &[&str]) -> bool {
    let name = simplify(cell);
    lists.iter().any(|list| list.split(' ').any(|usual| usual == name))
}

/// "User ID", RecBole's "user_id:token" and "userId (required)" all become "userid". "Item #"
/// becomes "itemnumber".
pub(super) fn simplify(name: &str) -> String {
    let typed = name
        .rsplit_once(':')
        .filter(|(_, kind)| ["token", "float"].contains(&kind.trim_end_matches("_seq")));
    let name = typed.map_or(name, |(name, _)| name);
    let name = name.split_once(" (").map_or(name, |(name, _)| name);
    let name = name.strip_suffix('#').map_or(name.into(), |name| format!("{name}number"));
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
