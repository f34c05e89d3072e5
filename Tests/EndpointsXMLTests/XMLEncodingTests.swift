import Endpoints
import EndpointsXML
import Foundation
import Testing

struct XMLEncodingTests {
  private struct Price: Codable, Equatable {
    enum CodingKeys: String, CodingKey {
      case amount = "#text"
      case currency = "@currency"
    }
    var amount: String
    var currency: String
  }

  /// Encodes one value under any key.
  private struct Keyed<Value: Encodable>: Encodable {
    struct Key: CodingKey {
      let stringValue: String
      var intValue: Int? { nil }
      init(stringValue: String) { self.stringValue = stringValue }
      init?(intValue: Int) { nil }
    }
    let key: String
    let value: Value

    func encode(to encoder: any Encoder) throws {
      var container = encoder.container(keyedBy: Key.self)
      try container.encode(value, forKey: Key(stringValue: key))
    }
  }

  private func write(
    _ value: some Encodable, with encoder: XMLBodyEncoder = XMLBodyEncoder(rootName: "r")
  ) throws -> String {
    var encoder = encoder
    encoder.includesDeclaration = false
    return String(decoding: try encoder.encode(value), as: UTF8.self)
  }

  private func roundTrip<Value: Codable & Equatable>(
    _ value: Value, _ inner: String, at location: SourceLocation = #_sourceLocation
  ) throws {
    let xml = try write(Box(v: value))
    check(xml, "<r>\(inner)</r>", at: location)
    check(try read(xml), Box(v: value), at: location)
  }

  @Test func writesCompleteMultipartUpload() throws {
    struct CompleteMultipartUpload: Encodable {
      struct Part: Encodable {
        let partNumber: Int
        let eTag: String
        var checksum: String?
      }
      let part: [Part]
    }
    let encoder = XMLBodyEncoder(namespace: "urn:s3", keyStrategy: .capitalized)
    let body = try encoder.encodeBody(
      CompleteMultipartUpload(part: [
        .init(partNumber: 1, eTag: "\"a\""), .init(partNumber: 2, eTag: "b"),
      ]))
    let expected = """
      <?xml version="1.0" encoding="UTF-8"?><CompleteMultipartUpload xmlns="urn:s3">\
      <Part><PartNumber>1</PartNumber><ETag>"a"</ETag></Part>\
      <Part><PartNumber>2</PartNumber><ETag>b</ETag></Part></CompleteMultipartUpload>
      """
    check(body.data, Data(expected.utf8))
    check(body.contentType, "application/xml")
  }

  @Test func valuesComeBackUnchanged() throws {
    enum Shape: Codable, Equatable {
      case circle(radius: Int)
      case dot
    }
    let id = "E621E1F8-C36C-495A-93FC-0C247A3E6E5F"
    try roundTrip(Price(amount: "1", currency: "€"), #"<v currency="€">1</v>"#)
    try roundTrip([true, false], "<v>true</v><v>false</v>")
    try roundTrip([1.5, .infinity, -.infinity], "<v>1.5</v><v>INF</v><v>-INF</v>")
    try roundTrip(UInt128.max, "<v>\(UInt128.max)</v>")
    try roundTrip(Decimal(1) / 10, "<v>0.1</v>")
    try roundTrip(Data([1, 2]), "<v>AQI=</v>")
    try roundTrip(UUID(uuidString: id), "<v>\(id)</v>")
    try roundTrip(URL(string: "a:b?c&d"), "<v>a:b?c&amp;d</v>")
    try roundTrip(Date(timeIntervalSince1970: 1), "<v>1970-01-01T00:00:01Z</v>")
    try roundTrip(Colour.red, "<v>red</v>")
    try roundTrip(
      [Shape.circle(radius: 1), .dot], "<v><circle><radius>1</radius></circle></v><v><dot/></v>")
    try roundTrip(["b": 2, "a": 1, "c": 3], "<v><a>1</a><b>2</b><c>3</c></v>")
    try roundTrip([[1, 2], []], "<v><item>1</item><item>2</item></v><v/>")
    try roundTrip(
      [1, nil],
      #"<v>1</v><v xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"/>"#)
  }

  @Test func textStaysText() throws {
    let alphabet = Array("<>&]\"' \t\r\n;#a\u{85}\u{2028}\u{FEFF}\u{301}😀".unicodeScalars)
    var seed: UInt64 = 1
    var texts = ["]]>", "<![CDATA[", "&amp;", "</v><v>", "\r\n", ""]
    for _ in 0..<300 {
      let scalars = (0..<12).map { _ in
        seed = seed &* 6_364_136_223_846_793_005 &+ 1
        return alphabet[Int(seed >> 40) % alphabet.count]
      }
      texts.append(String(String.UnicodeScalarView(scalars)))
    }
    for text in texts {
      let price: Price = try read(write(Price(amount: text, currency: text)))
      check(Array(price.amount.utf8), Array(text.utf8))
      check(Array(price.currency.utf8), Array(text.utf8))
    }
  }

  @Test func writesWrappersAndNamespaces() throws {
    struct Shelf: Codable, Equatable {
      enum CodingKeys: String, CodingKey {
        case books = "books/d:book"
        case size = "books/@size"
      }
      var books: [String]
      var size: Int
    }
    let encoder = XMLBodyEncoder(namespaces: ["d": "urn:d"])
    let shelf = Shelf(books: ["a", "b"], size: 2)
    let xml = try write(shelf, with: encoder)
    check(
      xml,
      #"<Shelf xmlns:d="urn:d"><books size="2"><d:book>a</d:book><d:book>b</d:book></books></Shelf>"#
    )
    check(try read(xml), shelf)
    check(try write(Keyed(key: "a/b", value: [Int]())), "<r><a></a></r>")
    check(try write(Keyed(key: "@a", value: Int?.none)), "<r/>")
    check(failure { try write(shelf) }, has: "The prefix of d:book is not declared")
  }

  @Test func anElementAndKeysThroughItAreWrittenAsOne() throws {
    struct Owned<Owner: Codable & Equatable>: Codable, Equatable {
      enum CodingKeys: String, CodingKey {
        case owner = "Owner"
        case id = "Owner/@id"
      }
      var owner: Owner
      var id = 7
    }
    try roundTrip(Owned(owner: "me"), #"<v><Owner id="7">me</Owner></v>"#)
    try roundTrip(Owned(owner: Box(v: 1)), #"<v><Owner id="7"><v>1</v></Owner></v>"#)
    check(failure { try write(Owned(owner: ["a", "b"])) }, has: "Declare a type for Owner")
    check(failure { try write(Keyed(key: "a/@b", value: [1, 2])) }, has: "Declare a type for a")
    check(try write(Keyed(key: "@b", value: [1, 2])), #"<r b="1 2"/>"#)
  }

  @Test func anOptionalRootIsNamedAfterWhatItHolds() throws {
    check(try write(Optional(Box(v: 1)), with: XMLBodyEncoder()), "<Box><v>1</v></Box>")
    check(try write(Optional(Optional(1)), with: XMLBodyEncoder()), "<Int>1</Int>")
  }

  @Test func refusesWhatXMLCannotHold() {
    check(failure { try write(Box(v: ["a", "hunter2\0"])) }, has: "v.1: The text contains U+0000")
    check(failure { try write(Box(v: "\u{FFFF}")) }, has: "U+FFFF")
    for key in ["", "1", "a b", "a><b", "@id", "#text", "a/b", ":a", "a:b:c"] {
      check(failure { try write([key: 1]) }, has: "is not an XML name")
    }
    check(failure { try write(Keyed(key: "@a", value: Box(v: 1))) }, has: "Use an element")
    check(failure { try write(Keyed(key: "@a", value: ["a b"])) }, has: "Use an element")
    check(failure { try write(Box(v: Decimal.nan)) }, has: "invalid v: This Decimal")
    let encoder = XMLBodyEncoder(namespace: "a")
    check(failure { try write(Keyed(key: "@xmlns", value: "b"), with: encoder) }, has: "twice")
  }

  @Test func keyStrategiesWorkBothWays() throws {
    enum Event: Codable, Equatable { case signedIn(avatarURLPath: String) }
    let cases: [(XMLKeyStrategy, String, String)] = [
      (.capitalized, "SignedIn", "AvatarURLPath"), (.kebabCase, "signed-in", "avatar-url-path"),
      (.snakeCase, "signed_in", "avatar_url_path"),
    ]
    for (strategy, outer, inner) in cases {
      let event = Event.signedIn(avatarURLPath: "x")
      let xml = try write(event, with: XMLBodyEncoder(keyStrategy: strategy))
      check(xml, "<Event><\(outer)><\(inner)>x</\(inner)></\(outer)></Event>")
      check(try read(xml, with: XMLBodyDecoder(keyStrategy: strategy)), event)
    }
  }

  @Test func dateStrategiesWorkBothWays() throws {
    let date = Date(timeIntervalSince1970: 1.5)
    let custom = XMLDateStrategy.custom { _ in
      "then"
    } decode: {
      $0 == "then" ? date : nil
    }
    let cases: [(XMLDateStrategy, String)] = [
      (.secondsSince1970, "1.5"), (.millisecondsSince1970, "1500"), (custom, "then"),
    ]
    for (strategy, text) in cases {
      let decoder = XMLBodyDecoder(dateStrategy: strategy)
      check(try write(date, with: XMLBodyEncoder(dateStrategy: strategy)), "<Date>\(text)</Date>")
      check(try read("<r> \(text) </r>", with: decoder), date)
      check(failure { try read("<r>x</r>", as: Date.self, with: decoder) }, has: "corrupt")
    }
  }

  @Test func handWrittenConformancesCanUseEveryContainer() throws {
    struct Manual: Codable, Equatable {
      enum Key: CodingKey { case list, nothing, inner, base, n }
      var numbers: [Int]

      init(numbers: [Int]) { self.numbers = numbers }

      func encode(to encoder: any Encoder) throws {
        var root = encoder.container(keyedBy: Key.self)
        var list = root.nestedUnkeyedContainer(forKey: .list)
        try list.encodeNil()
        var keyed = list.nestedContainer(keyedBy: Key.self)
        try keyed.encode(numbers[0], forKey: .n)
        var nested = list.nestedUnkeyedContainer()
        try nested.encode(numbers[1])
        try numbers[2].encode(to: list.superEncoder())
        try root.encodeNil(forKey: .nothing)
        try Box(v: numbers[3]).encode(to: root.superEncoder())
        try numbers[4].encode(to: root.superEncoder(forKey: .base))
      }

      init(from decoder: any Decoder) throws {
        let root = try decoder.container(keyedBy: Key.self)
        var list = try root.nestedUnkeyedContainer(forKey: .list)
        check([try list.decodeNil(), try list.decodeNil()], [true, false])
        let first = try list.nestedContainer(keyedBy: Key.self).decode(Int.self, forKey: .n)
        var nested = try list.nestedUnkeyedContainer()
        numbers = try [
          first, nested.decode(Int.self), Int(from: list.superDecoder()),
          Box<Int>(from: root.superDecoder()).v, Int(from: root.superDecoder(forKey: .base)),
        ]
        check(try root.decodeNil(forKey: .nothing), true)
        check(failure { try list.decode(Int.self) }, has: "nil list.4")
      }
    }
    let value = Manual(numbers: [1, 2, 3, 4, 5])
    check(try read(write(value)), value)
  }
}
