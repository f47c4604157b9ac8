//! An mdscheck adapter that needs no crates. Build and run it with:
//!
//!     rustc -O adapter.rs -o adapter-rs && mdscheck run cmd:./adapter-rs
//!
//! To call a crate, put this file in its `examples/` folder, and then:
//!
//!     cargo build --release --example adapter && mdscheck run cmd:target/release/examples/adapter

use std::convert::TryInto;
use std::io::{self, BufRead, Write};
use std::time::Instant;

/// The entries run row by row.
struct Matrix {
    rows: usize,
    columns: usize,
    data: Vec<f64>,
}

/// Classical MDS of the table `d`, which may be invalid: empty, not square, NaN.
/// Return the map as n rows and `k` columns. `Err` is a refusal, and a panic is a crash.
///
/// For a library that uses ndarray, the body would be:
///
///     let table = ndarray::Array2::from_shape_vec((d.rows, d.columns), d.data).unwrap();
///     let y = my_library::classical_mds(&table, k).map_err(|error| error.to_string())?;
///     Ok(Matrix { rows: y.nrows(), columns: y.ncols(), data: y.iter().copied().collect() })
#[allow(unused_variables)]
fn classical(d: Matrix, k: usize) -> Result<Matrix, String> {
    Err("not implemented".to_string()) // PLACEHOLDER: call your library here
}

const HELLO: &str =
    r#""protocol":1,"name":"my-library","version":"0.0.0","language":"rust","files":true,"operations":["classical"]"#;

/// The results by name. To serve another operation, add an arm here and its name to `HELLO`.
/// A list, such as the `w` of `weighted`, comes as one column. A number, such as `constant`, goes as one cell.
fn serve(operation: &str, args: &mut Args) -> Result<Vec<(&'static str, Matrix)>, String> {
    match operation {
        "echo" => Ok(vec![("X", args.matrix("X"))]),
        "classical" => Ok(vec![("Y", classical(args.matrix("D"), args.count("k")?)?)]),
        other => panic!("unknown operation {}", other),
    }
}

// ---- The protocol. Nothing below needs to change. ----

fn main() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let request = Json::parse(&mut line?.as_str());
        let members = answer(request.get("op").text(), request.get("args"));
        println!("{{\"id\":{},{}}}", request.get("id").text(), members);
        io::stdout().flush()?;
    }
    Ok(())
}

fn answer(operation: &str, args: &Json) -> String {
    if operation == "hello" {
        return HELLO.to_string();
    }
    let timed = || {
        let mut args = Args { json: args, unpacked: Instant::now() };
        serve(operation, &mut args).map(|results| (results, args.unpacked.elapsed().as_secs_f64()))
    };
    match std::panic::catch_unwind(timed) {
        Ok(Ok((results, seconds))) => {
            let members: Vec<_> = results.iter().map(|(name, m)| format!("\"{}\":{}", name, pack(m))).collect();
            format!("\"result\":{{{}}},\"seconds\":{}", members.join(","), seconds)
        }
        Ok(Err(message)) => format!("\"refused\":{}", quoted(&message)),
        Err(panic) => {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            format!("\"crashed\":{}", quoted(&format!("panic: {}", message)))
        }
    }
}

/// A request's arguments. The library's time counts from when the last matrix was `unpacked`.
struct Args<'a> {
    json: &'a Json,
    unpacked: Instant,
}

impl Args<'_> {
    fn matrix(&mut self, name: &str) -> Matrix {
        let matrix = self.json.get(name).matrix();
        self.unpacked = Instant::now();
        matrix
    }

    fn count(&self, name: &str) -> Result<usize, String> {
        self.json.get(name).count()
    }
}

fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\0'..='\x1f' => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// As much of JSON as requests use: their strings hold no escapes. A scalar is kept as its text.
enum Json {
    Scalar(String),
    List(Vec<Json>),
}

impl Json {
    /// Takes one value off the front of `rest`. An object becomes a list of keys and values in turn.
    fn parse(rest: &mut &str) -> Json {
        let separator = |c: char| c == ',' || c == ':' || c.is_whitespace();
        if let Some(inside) = rest.strip_prefix(['[', '{']) {
            *rest = inside;
            let mut items = Vec::new();
            loop {
                *rest = rest.trim_start_matches(separator);
                if let Some(after) = rest.strip_prefix([']', '}']) {
                    *rest = after;
                    return Json::List(items);
                }
                items.push(Json::parse(rest));
            }
        }
        let (text, after) = match rest.strip_prefix('"') {
            Some(inside) => inside.split_once('"').expect("a closing quote"),
            None => rest.split_at(rest.find(|c| separator(c) || c == ']' || c == '}').expect("more JSON")),
        };
        *rest = after;
        Json::Scalar(text.to_string())
    }

    fn items(&self) -> &[Json] {
        let Json::List(items) = self else { panic!("expected a list or an object") };
        items
    }

    fn text(&self) -> &str {
        let Json::Scalar(text) = self else { panic!("expected a string or a number") };
        text
    }

    fn find(&self, key: &str) -> Option<&Json> {
        self.items().chunks(2).find(|member| member[0].text() == key).map(|member| &member[1])
    }

    fn get(&self, key: &str) -> &Json {
        self.find(key).expect(key)
    }

    /// A negative count cannot be passed on as `usize`, so it is refused.
    fn count(&self) -> Result<usize, String> {
        self.text().parse().map_err(|_| format!("{} is not a count", self.text()))
    }

    /// A list of n numbers becomes one column. A large array comes as its bytes in a file.
    fn matrix(&self) -> Matrix {
        let size = |axis: usize| self.get("shape").items().get(axis).map_or(1, |n| n.count().unwrap());
        let bytes = match self.find("file") {
            Some(path) => std::fs::read(path.text()).expect("a readable file"),
            None => decode(self.get("data").text()),
        };
        let data = bytes.chunks(8).map(|b| f64::from_le_bytes(b.try_into().unwrap())).collect();
        Matrix { rows: size(0), columns: size(1), data }
    }
}

/// Arrays travel as base64 of little-endian doubles, because JSON has no NaN or infinity.
fn pack(m: &Matrix) -> String {
    let bytes: Vec<u8> = m.data.iter().flat_map(|x| x.to_le_bytes()).collect();
    format!(r#"{{"shape":[{},{}],"dtype":"float64","data":"{}"}}"#, m.rows, m.columns, encode(&bytes))
}

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

fn encode(bytes: &[u8]) -> String {
    let mut text = String::new();
    for group in bytes.chunks(3) {
        let bits = (0..3).fold(0, |bits, i| bits << 8 | *group.get(i).unwrap_or(&0) as usize);
        for i in 0..4 {
            text.push(if i <= group.len() { ALPHABET[bits >> (18 - 6 * i) & 63] as char } else { '=' });
        }
    }
    text
}

fn decode(text: &str) -> Vec<u8> {
    let mut values = [0u32; 256];
    for (value, &letter) in (0..).zip(ALPHABET) {
        values[letter as usize] = value;
    }
    let mut bytes = Vec::new();
    for group in text.trim_end_matches('=').as_bytes().chunks(4) {
        let bits = (0..4).fold(0, |bits, i| bits << 6 | group.get(i).map_or(0, |&c| values[c as usize]));
        bytes.extend(&bits.to_be_bytes()[1..group.len()]);
    }
    bytes
}
