/* A script's output. */
#include "script/player.h"

#include "resources/text.h"

enum { MOST_WORDS = 5 };

/* The time, then the words, separated by tabs. */
typedef struct {
    const char *words[MOST_WORDS];
} Line;

typedef VEC(Line) Lines;

static int compare_lines(const void *a, const void *b)
{
    const char *const *left = ((const Line *)a)->words;
    const char *const *right = ((const Line *)b)->words;

    for (size_t i = 0; i < MOST_WORDS && left[i]; i++)
        if (left[i] != right[i])
            return strcmp(left[i], right[i]);
    return 0;
}

static void print_line(const Player *player, const Line *line)
{
    fputs(time_exact(actor_now(player->actor)).text, player->out);
    for (size_t i = 0; i < MOST_WORDS && line->words[i]; i++) {
        putc('\t', player->out);
        fputs(line->words[i], player->out);
    }
    putc('\n', player->out);
}

static void print_sorted(const Player *player, Lines *lines)
{
    vec_sort(*lines, compare_lines);
    VEC_EACH (line, *lines)
        print_line(player, line);
    vec_free(*lines);
}

void print_pass(Player *player, const PassResult *pass)
{
    Lines lines = {0};

    if (player->counts && pass->grants.count > 0)
        print_line(player, &(Line){{"offers", number_fixed(pass->grants.count, 0).text}});
    if (!player->counts)
        VEC_EACH (grant, pass->grants)
            *vec_add(lines) = (Line){{"offer", player->frameworks.at[grant->framework]->name, grant->role->text,
                                      player->agents.at[grant->agent]->name,
                                      resources_get_text(player->reader.pool, grant->resources)}};
    print_sorted(player, &lines);
    VEC_EACH (offer, pass->inverse_offers)
        *vec_add(lines) = (Line){
            {"inverse_offer", player->frameworks.at[offer->framework]->name, player->agents.at[offer->agent]->name}};
    print_sorted(player, &lines);
}

void print_rejection(Player *player, const Step *step)
{
    print_line(player, &(Line){{"rejected", step->form->key, step->agent}});
}

static int compare_shares(const void *a, const void *b)
{
    const ShareView *left = a;
    const ShareView *right = b;

    return left->role != right->role ? strcmp(left->role->text, right->role->text)
                                     : g_strcmp0(left->framework, right->framework);
}

void print_shares(Player *player)
{
    g_autoptr(GArray) shares = allocator_dup_shares(player->allocator);

    g_array_sort(shares, compare_shares);
    for (guint i = 0; i < shares->len; i++) {
        const ShareView *view = &g_array_index(shares, ShareView, i);
        char share[G_ASCII_DTOSTR_BUF_SIZE];

        g_ascii_formatd(share, sizeof share, "%.6f", view->share);
        print_line(player, view->framework ? &(Line){{"framework_share", view->framework, view->role->text, share}}
                                           : &(Line){{"role_share", view->role->text, share}});
    }
}
