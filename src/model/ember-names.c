#include "model/ember-names.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* As Python prints an object. */
#define ADDRESS " at 0x"
#define HEX_DIGITS "0123456789abcdefABCDEF"

/* The demangler takes its work space from the stack, and back-references can blow a name up exponentially. */
enum
{
  MAX_MANGLED = 8192,
  MAX_DEMANGLED = 1 << 20
};

typedef struct
{
  GString *text;
  jmp_buf too_long;
} Demangled;

static void
collect (const char *text, size_t length, void *data)
{
  Demangled *demangled = data;

  if (demangled->text->len > MAX_DEMANGLED)
    longjmp (demangled->too_long, 1);
  g_string_append_len (demangled->text, text, (gssize) length);
}

char *
ember_name_demangle (const char *name)
{
  if (name[0] != '_' || name[1] != 'Z' || strlen (name) > MAX_MANGLED)
    return NULL;

  Demangled demangled = { .text = g_string_new (NULL) };
  if (setjmp (demangled.too_long) != 0)
    return g_string_free (demangled.text, TRUE);

  int done = cplus_demangle_v3_callback (name, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, collect, &demangled);
  return g_string_free (demangled.text, !done || !g_utf8_validate (demangled.text->str, -1, NULL));
}

static gboolean
is_word (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

/* Returns: what follows the bracket that closes the one at @open, or the end of a name that was cut short */
static const char *
skip_brackets (const char *open)
{
  int round = 0, angle = 0;

  for (const char *at = open; *at; at++)
    {
      round += (*at == '(') - (*at == ')');
      if (round == 0 && *open == '<')
        angle += (*at == '<') - (*at == '>' && at[-1] != '-');
      if (round == 0 && angle == 0)
        return at + 1;
    }
  return open + strlen (open);
}

static void
drop_trailing (GString *out, const char *characters)
{
  gsize length = out->len;

  while (length > 0 && strchr (characters, out->str[length - 1]))
    length--;
  g_string_truncate (out, length);
}

/* Returns: what follows "=VALUE" at @equals, having taken the key off @out; NULL if the value is no number or list */
static const char *
drop_assignment (const char *equals, GString *out)
{
  const char *value = equals + 1 + strspn (equals + 1, " ");
  gsize key = out->len;

  while (key > 0 && out->str[key - 1] == ' ')
    key--;
  if (key == 0 || !is_word (out->str[key - 1]) || !(g_ascii_isdigit (value[*value == '-']) || *value == '['))
    return NULL;
  while (key > 0 && is_word (out->str[key - 1]))
    key--;
  g_string_truncate (out, key);
  drop_trailing (out, " ,");
  for (int depth = 0; *value; value++)
    {
      depth += (*value == '[') - (*value == ']');
      if (depth < 0 || (depth == 0 && strchr (" ,)", *value) && !(*value == ',' && g_ascii_isdigit (value[1]))))
        break;
    }
  return out->len > 0 && out->str[out->len - 1] == '(' ? value + strspn (value, ", ") : value;
}

/* Returns: what follows a size such as "1024x768" at @at, or NULL */
static const char *
skip_dimensions (const char *at)
{
  const char *times = at + strspn (at, "0123456789");
  const char *end = times + strspn (times, "0123456789x");

  return *times == 'x' && g_ascii_isdigit (end[-1]) && !is_word (*end) ? end : NULL;
}

/* Returns: what follows the part at @at that a short name leaves out, or NULL if it stays */
static const char *
skip_detail (const char *at, GString *out)
{
  char before = (char) (out->len ? out->str[out->len - 1] : ' ');

  switch (*at)
    {
    case '<':
      if (g_str_has_prefix (at, "<unnamed>::"))
        return at + strlen ("<unnamed>::");
      return is_word (before) && !g_str_has_suffix (out->str, "operator") ? skip_brackets (at) : NULL;
    case '(':
      if (g_str_has_prefix (at, "(anonymous namespace)::"))
        return at + strlen ("(anonymous namespace)::");
      if (at[1] == ')' && before == ' ')
        {
          drop_trailing (out, " ");
          return at + 2;
        }
      /* "file.py(31): name" is a place, not a parameter list. */
      if (g_ascii_isdigit (at[1]) && g_str_has_prefix (at + 1 + strspn (at + 1, "0123456789"), "):"))
        return NULL;
      return is_word (before) ? skip_brackets (at) : NULL;
    case ')':
      if (before != '(')
        return NULL;
      drop_trailing (out, "( ");
      return at + 1;
    case ' ':
      return g_str_has_prefix (at, ADDRESS) ? at + strlen (ADDRESS) + strspn (at + strlen (ADDRESS), HEX_DIGITS) : NULL;
    case '#':
      if (!g_ascii_isdigit (at[1]))
        return NULL;
      drop_trailing (out, " ");
      return at + 1 + strspn (at + 1, "0123456789");
    case '=':
      return drop_assignment (at, out);
    case '_':
      {
        const char *scope = g_str_has_prefix (at, "_GLOBAL__N_") && !is_word (before) ? strstr (at, "::") : NULL;
        return scope ? scope + 2 : NULL;
      }
    default:
      {
        const char *end = g_ascii_isdigit (*at) && (before == ' ' || before == '(') ? skip_dimensions (at) : NULL;

        if (end)
          drop_trailing (out, " ,");
        return end;
      }
    }
}

static void
drop_return_type (const char *name, GString *out)
{
  const char *space = strrchr (out->str, ' ');

  /* Only a template function's name carries its return type. */
  if (g_str_has_prefix (out->str, "void "))
    g_string_erase (out, 0, 5);
  else if (space && strstr (name, ">(") && g_str_has_suffix (name, ")") && strstr (space, "::"))
    g_string_erase (out, 0, space + 1 - out->str);
}

void
ember_name_shorten (const char *name, GString *out)
{
  g_string_truncate (out, 0);
  for (const char *at = name; *at;)
    {
      const char *next = skip_detail (at, out);

      if (next)
        at = next;
      else
        g_string_append_c (out, *at++);
    }
  if (!g_str_equal (out->str, name))
    drop_trailing (out, " ,:");
  if (g_str_has_suffix (name, ") const") && g_str_has_suffix (out->str, " const"))
    g_string_truncate (out, out->len - 6);
  drop_return_type (name, out);
  if (out->len == 0)
    g_string_assign (out, name);
}

static gboolean
splits_word (const char *name, gsize at)
{
  return at > 0 && is_word (name[at - 1]) && is_word (name[at]);
}

char *
ember_name_show_change (const char *before, const char *after)
{
  gsize head = 0, old_end = strlen (before), new_end = strlen (after);

  if (g_str_equal (before, after))
    return NULL;
  while (before[head] == after[head])
    head++;
  while (splits_word (before, head) || splits_word (after, head))
    head--;
  for (; MIN (old_end, new_end) > head && before[old_end - 1] == after[new_end - 1]; new_end--)
    old_end--;
  for (; splits_word (before, old_end) || splits_word (after, new_end); new_end++)
    old_end++;
  if (head == 0 || MIN (old_end, new_end) == head)
    return g_strdup_printf ("%s → %s", before, after);
  return g_strdup_printf ("%.*s{%.*s → %.*s}%s", (int) head, before, (int) (old_end - head), before + head,
                          (int) (new_end - head), after + head, before + old_end);
}

gboolean
ember_name_has_run_time_value (const char *name)
{
  for (const char *at = strpbrk (name, "#="); at; at = strpbrk (at + 1, "#="))
    {
      const char *value = at + 1 + (*at == '=' ? strspn (at + 1, " -") : 0);

      if (g_ascii_isdigit (*value) || (*at == '=' && *value == '['))
        return TRUE;
    }
  return strstr (name, ADDRESS) != NULL;
}

gboolean
ember_name_find_value (const char *name, const char *key, double *value)
{
  for (const char *at = *key ? strstr (name, key) : NULL; at; at = strstr (at + 1, key))
    {
      const char *equals = at + strlen (key) + strspn (at + strlen (key), " ");
      if ((at > name && is_word (at[-1])) || *equals != '=')
        continue;

      const char *number = equals + 1 + strspn (equals + 1, " ");
      if (!g_ascii_isdigit (number[*number == '-']))
        continue;

      /* Python's "{:,}" and "{:_}" group digits in threes. */
      g_autoptr (GString) digits = g_string_new (NULL);
      for (; *number; number++)
        {
          if ((*number == ',' || *number == '_') && strspn (number + 1, "0123456789") == 3)
            continue;
          if (!strchr ("0123456789.eE+-", *number))
            break;
          g_string_append_c (digits, *number);
        }
      *value = g_ascii_strtod (digits->str, NULL);
      return TRUE;
    }
  return FALSE;
}

gsize
ember_name_api_length (const char *name)
{
  const char *suffix = g_strrstr (name, "_v");
  gsize digits = suffix ? strspn (suffix + 2, "0123456789") : 0;

  /* One digit, as in cuMemAlloc_v2, is part of the function's name. */
  return digits >= 4 && !suffix[2 + digits] ? (gsize) (suffix - name) : strlen (name);
}

static const struct
{
  const char *name, *marks[6];
} copies[] = {
  { "[CUDA memcpy]", { NULL } },
  { "[CUDA memcpy HtoD]", { "HtoD", "H2D", "Host-to-Device", "HostToDevice", "HOST_TO_DEVICE" } },
  { "[CUDA memcpy DtoH]", { "DtoH", "D2H", "Device-to-Host", "DeviceToHost", "DEVICE_TO_HOST" } },
  { "[CUDA memcpy HtoA]", { "HtoA", "Host-to-Array" } },
  { "[CUDA memcpy AtoH]", { "AtoH", "Array-to-Host" } },
  { "[CUDA memcpy AtoA]", { "AtoA", "Array-to-Array" } },
  { "[CUDA memcpy AtoD]", { "AtoD", "Array-to-Device" } },
  { "[CUDA memcpy DtoA]", { "DtoA", "Device-to-Array" } },
  { "[CUDA memcpy DtoD]", { "DtoD", "D2D", "Device-to-Device", "DeviceToDevice", "DEVICE_TO_DEVICE" } },
  { "[CUDA memcpy HtoH]", { "HtoH", "H2H", "Host-to-Host", "HostToHost" } },
  { "[CUDA memcpy PtoP]", { "PtoP", "P2P", "Peer-to-Peer" } },
};

const char *
ember_name_of_copy (gint64 copy_kind)
{
  return copies[copy_kind > 0 && copy_kind < (gint64) G_N_ELEMENTS (copies) ? copy_kind : 0].name;
}

guint8
ember_name_copy_kind (const char *name)
{
  for (guint kind = 1; kind < G_N_ELEMENTS (copies); kind++)
    for (const char *const *mark = copies[kind].marks; *mark; mark++)
      if (strstr (name, *mark))
        return (guint8) kind;
  return 0;
}

const char *
ember_name_get_copy_direction (const char *name)
{
  return copies[ember_name_copy_kind (name)].marks[0];
}
