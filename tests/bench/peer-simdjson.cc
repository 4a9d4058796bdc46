// Parses a trace with simdjson's on-demand interface, touching every field, and prints its total "dur" in ns.
#include <simdjson.h>

#include <cmath>
#include <cstdio>

namespace json = simdjson::ondemand;

static long long total_ns;
static double checksum;

static void
visit (json::value value, int depth)
{
  const int event_depth = 2;

  switch (value.type ())
    {
    case json::json_type::object:
      for (json::field field : value.get_object ())
        if (std::string_view (field.unescaped_key ()) == "dur" && depth == event_depth)
          total_ns += std::llround (double (field.value ()) * 1000);
        else
          visit (field.value (), depth + 1);
      break;
    case json::json_type::array:
      for (json::value element : value.get_array ())
        visit (element, depth + 1);
      break;
    case json::json_type::string:
      checksum += std::string_view (value).size ();
      break;
    case json::json_type::number:
      checksum += double (value);
      break;
    case json::json_type::boolean:
      checksum += bool (value);
      break;
    default:
      break;
    }
}

int
main (int argc, char **argv)
{
  simdjson::padded_string text = simdjson::padded_string::load (argc == 2 ? argv[1] : "");
  json::parser parser;
  json::document document = parser.iterate (text);

  visit (document.get_value (), document.type () == json::json_type::array ? 1 : 0);
  std::printf ("%lld %g\n", total_ns, checksum);
}
