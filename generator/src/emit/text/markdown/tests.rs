use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;
use crate::model::plain_text::markdown_of;

fn events(markdown: &str) -> Vec<Event<'_>> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).collect()
}

/// Returns the text that a reader sees.
fn shown(markdown: &str) -> String {
    let texts = events(markdown).into_iter().filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    });
    texts.collect()
}

fn in_table(line: &str) -> String {
    format!("| a | b |\n|---|---|\n| {} | END |\n", cell(line))
}

#[test]
fn keeps_the_markup_that_is_harmless() {
    let docs = "Use *this* and **`that`**, see [the guide](https://example.com/a_b).\n\n- one\n  1. deep\n- two\n\n\
        ```yaml\na: b\n```\n\n| x | y |\n|---|---|\n| 1 | 2 |";
    assert_eq!(blocks(docs), docs);
    assert_eq!(
        line(docs),
        "Use *this* and **`that`**, see [the guide](https://example.com/a_b).<br />• one<br />1. deep<br />• two<br />\
        `a: b`<br />x · y<br />1 · 2"
    );
}

#[test]
fn headings_html_and_dead_links_become_text() {
    assert_eq!(blocks("# Title\n[a](crate::A) <b>x</b>"), "**Title**\n\na &lt;b>x&lt;/b>");
    assert_eq!(blocks("<script>\nalert(1)\n</script>"), "&lt;script> alert(1) &lt;/script>");
}

#[test]
fn patterns_in_plain_descriptions_lose_nothing() {
    for docs in [r"Matches ^[a-z]*x[0-9]*\.com$", "Matches [a-z0-9]([-a-z0-9]*[a-z0-9])?", "<name>.<namespace> | *"] {
        assert_eq!(shown(&blocks(docs)), docs);
    }
}

#[test]
fn no_text_breaks_out() {
    #[rustfmt::skip]
    const PIECES: [&str; 36] = [
        "|", "\\", "`", "```", "\n", "\n\n", "    ", " ", "# ", "> ", "- ", "1. ", "---", "===", "*", "**", "_", "~~",
        "[", "]", "](x)", "](https://e.com)", "!", "<", "<div>", "<!--", "-->", "&amp;", "a", "é", "[a]: /b", "|---|", "\r", "\t", "(", ")",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let docs: String = (0..random.usize(1..10)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let on_one_line = docs.replace(char::is_control, " ");
        assert_eq!(shown(&in_table(&text(&docs))), format!("ab{}END", on_one_line.trim()), "{docs:?}");
        assert_eq!(shown(&in_table(&code(&docs))).replace(' ', ""), format!("ab{}END", on_one_line.replace(' ', "")));

        for page in [in_table(&line(&docs)), format!("{}\n\nEND\n", blocks(&docs))] {
            let events = events(&page);
            assert!(events.contains(&Event::Text("END".into())), "{docs:?} became {page:?}");
            for event in events {
                let is_harmless = match &event {
                    Event::InlineHtml(html) => **html == *BREAK,
                    Event::Start(Tag::Link { dest_url, .. }) => dest_url.starts_with("https://"),
                    Event::Start(Tag::Heading { .. } | Tag::Image { .. } | Tag::HtmlBlock | Tag::BlockQuote(_)) => {
                        false
                    }
                    _ => event != Event::Rule,
                };
                assert!(is_harmless, "{docs:?} became {page:?}, with {event:?}");
            }
        }
    }
}

#[test]
fn plain_text_keeps_its_characters() {
    #[rustfmt::skip]
    const PIECES: [&str; 40] = [
        "|", "\\", "`", "\n", "\n", "\n\n", "    ", " ", " ", "# ", "> ", "- ", "---", "===", "*", "**", "_", "__", "~~",
        "[", "]", "](x)", "](https://e.com)", "!", "<", "<div>", "<!--", "&amp;", "&#42;", "a", "b", "é", "[a]: /b",
        "|---|", "\r", "\t", "(", ".", "+", "7",
    ];
    // Backticks become code, and a dash becomes a bullet. A number with a full stop may number an item.
    let characters = |text: &str| text.replace(|it: char| it.is_whitespace() || "`-•".contains(it), "");
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        let plain: String = (0..random.usize(1..12)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let markdown = markdown_of(&plain);
        let has_other_items = events(&markdown).contains(&Event::Start(Tag::Item))
            && ["* ", "*\t", "+ ", "+\t", "7. ", "7.\t"].iter().any(|marker| plain.contains(marker));
        if has_other_items || plain.contains("```") {
            continue;
        }
        let in_cell = shown(&in_table(&line(&markdown)));
        for shown in [&shown(&markdown), &shown(&blocks(&markdown)), &in_cell[2..in_cell.len() - 3]] {
            assert_eq!(characters(shown), characters(&plain), "{plain:?} became {markdown:?}");
        }
    }
}
