import Endpoints
import EndpointsXML
import Foundation
import Testing

struct Box<Value> { var v: Value }
extension Box: Sendable where Value: Sendable {}
extension Box: Decodable where Value: Decodable {}
extension Box: Encodable where Value: Encodable {}
extension Box: Equatable where Value: Equatable {}

func read<Value: Decodable>(
  _ xml: String, as type: Value.Type = Value.self, with decoder: XMLBodyDecoder = XMLBodyDecoder()
) throws -> Value {
  try decoder.decode(type, from: Data(xml.utf8))
}

/// The kind, coding path and description of the coding error that `body` throws.
func failure(of body: () throws -> Any) -> String {
  func line(_ kind: String, _ path: [any CodingKey], _ text: String) -> String {
    "\(kind) \(path.map { $0.intValue?.description ?? $0.stringValue }.joined(separator: ".")): \(text)"
  }
  do {
    return "no error, but \(try body())"
  } catch DecodingError.dataCorrupted(let context) {
    return line("corrupt", context.codingPath, context.debugDescription)
  } catch DecodingError.typeMismatch(_, let context) {
    return line("mismatch", context.codingPath, context.debugDescription)
  } catch DecodingError.valueNotFound(_, let context) {
    return line("nil", context.codingPath, context.debugDescription)
  } catch DecodingError.keyNotFound(let key, let context) {
    return line("missing", context.codingPath + [key], context.debugDescription)
  } catch EncodingError.invalidValue(_, let context) {
    return line("invalid", context.codingPath, context.debugDescription)
  } catch {
    return "another error: \(error)"
  }
}

func check<Value: Equatable>(
  _ actual: Value, _ expected: Value, at location: SourceLocation = #_sourceLocation
) {
  #expect(actual == expected, sourceLocation: location)
}

func check(
  _ text: String, has part: String, at location: SourceLocation = #_sourceLocation
) {
  #expect(text.contains(part), sourceLocation: location)
  #expect(!text.contains("hunter2"), sourceLocation: location)
}

enum Colour: String, Codable { case red, green }

struct XMLDecodingTests {
  private func field<Value: Decodable>(_ inner: String, _ type: Value.Type = Value.self) throws
    -> Value
  {
    try read("<r>\(inner)</r>", as: Box<Value>.self).v
  }

  @Test func readsAnS3Listing() throws {
    struct Listing: Decodable {
      struct Object: Decodable, Equatable {
        let key: String
        let lastModified: Date
        let eTag: String
        let size: Int64
      }
      let prefix: String
      let isTruncated: Bool
      let nextContinuationToken: String?
      let contents: [Object]
      let commonPrefixes: [[String: String]]
    }
    let xml = """
      <?xml version="1.0" encoding="UTF-8"?>
      <ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">
        <Prefix/><IsTruncated>false</IsTruncated>
        <Contents>
          <Key> a &amp; b </Key><LastModified>1970-01-01T00:01:00.000Z</LastModified>
          <ETag>&#34;9b&quot;</ETag><Size>12</Size><Owner><ID>7</ID></Owner>
        </Contents>
      </ListBucketResult>
      """
    let decoder = XMLBodyDecoder(rootName: "ListBucketResult", keyStrategy: .capitalized)
    let listing: Listing = try read(xml, with: decoder)
    let date = Date(timeIntervalSince1970: 60)
    check(listing.contents, [.init(key: " a & b ", lastModified: date, eTag: "\"9b\"", size: 12)])
    check(listing.prefix, "")
    check(listing.isTruncated, false)
    check(listing.nextContinuationToken, nil)
    check(listing.commonPrefixes, [])
    check(
      failure { try read("<Error><Code>x</Code></Error>", as: Listing.self, with: decoder) },
      has: "<Error>; expected <ListBucketResult>")
  }

  @Test func readsScalarsWithSpaceAroundThem() throws {
    check(try field("<v>\n +07 </v>"), 7)
    check(try field("<v>-170141183460469231731687303715884105728</v>"), Int128.min)
    check(try field("<v> 1 </v>"), true)
    check(try field("<v>False</v>"), false)
    check(try field("<v> -1.5E2 </v>"), -150.0)
    check(try field("<v>INF</v><v>-INF</v><v>.5</v>"), [Float.infinity, -.infinity, 0.5])
    check(try field("<v>NaN</v>", Double.self).isNaN, true)
    check(try field("<v> +0.1 </v>"), Decimal(1) / 10)
    check(try field("<v> aGVs\n bG8= </v>"), Data("hello".utf8))
    check(
      try field("<v> https://a.example/?a=1&amp;b </v>"), URL(string: "https://a.example/?a=1&b"))
    check(try field("<v> 1970-01-01T01:00:00+01:00\n</v>"), Date(timeIntervalSince1970: 0))
    check(try field("<v>\n green\n</v>"), Colour.green)
    check(try field("<v> \t</v>"), " \t")
    check(try field("<v>a<!-- b --><![CDATA[<&]]]]><![CDATA[>]]><?c?>&#x1F600;</v>"), "a<&]]>😀")
  }

  @Test func errorsGiveThePlaceButNotTheValue() {
    let secret = "<v>hunter2</v>"
    let types: [any Decodable.Type] = [
      Int.self, Bool.self, Double.self, Decimal.self, Date.self, Data.self, UUID.self, Colour.self,
    ]
    for type in types {
      func attempt<Value: Decodable>(_ type: Value.Type) -> String {
        failure { try field(secret, type) }
      }
      check(attempt(type), has: "corrupt v: The value is")
    }
    for text in ["1,5", "0x10", "1e", "1e999999999999999999999", ""] {
      check(failure { try field("<v>\(text)</v>", Double.self) }, has: "corrupt v")
      check(failure { try field("<v>\(text)</v>", Decimal.self) }, has: "corrupt v")
    }
    check(
      failure { try field("<v>1</v><v>256</v>", [UInt8].self) }, has: "v.1: The value is invalid")
    check(failure { try field("<v/>", Box<Int>.self) }, has: "missing v.v")
    check(failure { try field("", Box<Int?>.self) }, has: "missing v:")
    check(failure { try field(secret + secret, String.self) }, has: "occurs 2 times")
    check(failure { try field("<v><t>a</t></v>", [String].self) }, has: "use the key \"v/t\"")
    check(failure { try field(secret, [[Int]].self) }, has: "mismatch v.0: The value is text")
    check(failure { try read("<r v='1'/>", as: Box<Box<Int>>.self) }, has: "expected an element")
    check(failure { try read("<r v='1'/>", as: Box<[[Int]]>.self) }, has: "mismatch v.0")
  }

  @Test func emptyAndNilElementsAreOptionals() throws {
    struct Row: Decodable, Equatable {
      var text: String?
      var count: Int?
      var owner: Box<Int>?
      var list: [Int]?
    }
    check(try read("<r><text/><count> </count><owner/></r>"), Row(text: ""))
    check(try read("<r count=''/>"), Row())
    let instance = "xmlns:i='http://www.w3.org/2001/XMLSchema-instance'"
    check(try read("<r \(instance)><text i:nil='true'/></r>"), Row())
    check(try read("<r><text xsi:nil='1'/></r>"), Row())
    check(try read("<r><text xsi:nil='false'/></r>"), Row(text: ""))
    check(try field("<v>1</v><v xsi:nil='true'/>"), [1, nil])
    check(failure { try read("<r><count>x</count></r>", as: Row.self) }, has: "corrupt count")
    check(failure { try field("<v xsi:nil='true'/>", String.self) }, has: "nil v:")
  }

  @Test func everyOptionalScalarCanBeEmpty() throws {
    struct Row: Codable, Equatable {
      var bool: Bool?
      var double: Double?
      var float: Float?
      var int: Int?
      var int8: Int8?
      var int16: Int16?
      var int32: Int32?
      var int64: Int64?
      var int128: Int128?
      var uint: UInt?
      var uint8: UInt8?
      var uint16: UInt16?
      var uint32: UInt32?
      var uint64: UInt64?
      var uint128: UInt128?
    }
    let names = Mirror(reflecting: Row()).children.compactMap(\.label)
    check(try read("<r>" + names.map { "<\($0)/>" }.joined() + "</r>"), Row())
    let full: Row = try read("<r>" + names.map { "<\($0)>1</\($0)>" }.joined() + "</r>")
    check(full.uint128, 1)
    check(try XMLBodyDecoder().decode(Row.self, from: XMLBodyEncoder().encode(full)), full)
    struct Wide: Codable, Equatable { var n = Int128.min }
    check(try XMLBodyDecoder().decode(Wide.self, from: XMLBodyEncoder().encode(Wide())), Wide())
  }

  @Test func readsListsOfAnyLength() throws {
    struct Shelf: Decodable {
      enum CodingKeys: String, CodingKey {
        case books = "books/book"
        case ids = "books/book/@id"
      }
      let books: [String]
      let ids: [Int]
    }
    check(try field(""), [Int]())
    check(try field("<v>1</v>"), Set([1]))
    check(try field("<v>1</v><w/><v>2</v>"), [1, 2])
    check(try read("<r><a>1</a><a>2</a></r>"), [1, 2])
    check(try read("<r v=' 1  2'/>"), Box(v: [1, 2]))
    check(try read("<r/>", as: Shelf.self).books, [])
    check(try read("<r><books/></r>", as: Shelf.self).books, [])
    let shelf: Shelf = try read("<r><books><book id='1'>a</book><book id='2'/></books></r>")
    check(shelf.books, ["a", ""])
    check(shelf.ids, [1, 2])
  }

  @Test(arguments: 0...2) func eachWrapperGivesOneItem(count: Int) throws {
    struct Credits: Decodable {
      enum CodingKeys: String, CodingKey {
        case names = "author/@name"
        case texts = "author/#text"
      }
      let names, texts: [String]
    }
    let authors = String(repeating: "<author name='a b'>c d</author>", count: count)
    let credits: Credits = try read("<r>\(authors)</r>")
    check(credits.names, Array(repeating: "a b", count: count))
    check(credits.texts, Array(repeating: "c d", count: count))
  }

  @Test func readsManyPrefixesOfOneName() throws {
    struct Keys: Decodable {
      enum CodingKeys: CodingKey { case v }
      let all: [CodingKeys]
      init(from decoder: any Decoder) throws {
        all = try decoder.container(keyedBy: CodingKeys.self).allKeys
      }
    }
    let children = (0..<20_000).map { "<p\($0):v xmlns:p\($0)='u'>\($0)</p\($0):v>" }
    let xml = "<r>\(children.joined())</r>"
    let values: [String: Int] = try read(xml)
    check(values.count, 20_000)
    check(values["p19999:v"], 19_999)
    check(try read(xml, as: Keys.self).all, [.v])
  }

  @Test func tellsNamespacesApart() throws {
    struct Item: Decodable, Equatable {
      enum CodingKeys: String, CodingKey {
        case link, creator
        case atomLink = "atom:link/@href"
        case language = "@xml:lang"
      }
      var link, creator, atomLink, language: String
    }
    let xml = """
      <item xmlns:a="urn:atom" xmlns:atom="urn:other" xmlns:dc="urn:dc" xml:lang="en">
      <a:link href="right"/><atom:link href="wrong"/><link>plain</link><dc:creator>me</dc:creator>
      </item>
      """
    check(
      try read(xml, with: XMLBodyDecoder(namespaces: ["atom": "urn:atom"])),
      Item(link: "plain", creator: "me", atomLink: "right", language: "en"))
    check(try read(xml, as: Item.self).atomLink, "wrong")
    check(try read("<r xmlns='u' xmlns:p='u'><v>1</v><p:v>2</p:v></r>"), Box(v: [1, 2]))
    check(try read("<r xmlns:v='u' xmlns='not a uri'/>"), Box<[String]>(v: []))
  }

  @Test func readsDictionaries() throws {
    let decoder = XMLBodyDecoder(keyStrategy: .capitalized)
    check(try read("<r xmlns='u' a='1'><b>2</b></r>", with: decoder), ["a": 1, "b": 2])
    let many = (0..<100).map { "<k\($0)>\($0)</k\($0)>" }.joined()
    check(try read("<r>\(many)</r>", as: [String: Int].self)["k73"], 73)
  }
}
