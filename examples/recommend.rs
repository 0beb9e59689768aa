//! From a ratings file to one user's picks, each with its strongest reason.
//!
//! ```sh
//! cargo run --release --example recommend -- 1 ratings.csv movies.csv
//! ```

use std::error::Error;
use std::fs::File;

use ejnr::{Options, Recommend, Recommender, Request, Who, read};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [user, paths @ ..] = &arguments[..] else { return Err("usage: USER FILE...".into()) };
    let files = paths.iter().map(|path| File::open(path).map(|file| (path.as_str(), file)));
    let ratings = read::ratings(files.collect::<Result<Vec<_>, _>>()?, read::Options::default())?;
    let title = |id| ratings.catalog().get(id).map_or(id, |item| &item.title);

    let model = Recommender::fit(&ratings, Options::default())?;
    for pick in model.recommend(Who::User(user), &Request::default())? {
        println!("{:.3}  {}", pick.score, title(pick.item));
        let explanation = model.explain(Who::User(user), pick.item, 0.0)?;
        let own = explanation.score_parts.iter().find(|part| part.kind == ejnr::PartKind::Item);
        if let Some(item) = own.and_then(|part| part.id) {
            println!("       most of all for {}", title(item));
        }
    }
    Ok(())
}
