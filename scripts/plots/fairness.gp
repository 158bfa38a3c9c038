# To restyle the figure, edit this file and run: gnuplot fairness.gp
rows = (panels + columns - 1) / columns
panel_height = rows > 2 ? 165.0 : 230.0
height = 95.0 + rows * panel_height + 25.0
set terminal svg size width, height font "sans-serif,13" noenhanced background "white"
set output "fairness.svg"

# From Okabe and Ito's palette, which is safe for colour-blind readers.
share_colour = "#56B4E9"
shortfall_colour = "#E69F00"
fair_colour = "#222222"

# A round step that gives about `count` ticks over `span`.
decade(x) = 10.0 ** floor(log10(x))
round_step(x) = decade(x) * (x / decade(x) <= 1 ? 1 : x / decade(x) <= 2 ? 2 : x / decade(x) <= 5 ? 5 : 10)
step(span, count) = round_step(1.0 * span / count)

set border 3 linecolor "#666666"
set tics nomirror out scale 0.5 font ",11" textcolor "#333333"
set grid ytics linetype 1 linecolor "#E4E4E4"
set xrange [0:end_seconds / unit_seconds]
set xtics step(end_seconds / unit_seconds, columns == 1 ? 12 : 6) offset 0, 0.4
set ytics format "%g%%" offset 0.4, 0
set style fill solid 1 noborder

set multiplot
set label 1 heading at screen 16.0 / width, 1 - 22 / height font ",17"
set label 2 note at screen 16.0 / width, 1 - 46 / height font ",11" textcolor "#555555"
set key at screen 8.0 / width, 1 - 60 / height left top vertical maxrows 1 reverse Left samplen 2 width 1 font ",12"

do for [i = 1:panels] {
    row = (i - 1) / columns
    column = (i - 1) % columns
    set lmargin at screen 1.0 * column / columns + 62.0 / width
    set rmargin at screen (column + 1.0) / columns - 22.0 / width
    set tmargin at screen 1 - (95 + row * panel_height + 24) / height
    set bmargin at screen 1 - (95 + (row + 1) * panel_height - 30) / height
    set label 3 name[i] at graph 0, 1 offset 0, 0.7 font ",13"
    set xlabel (i > panels - columns ? time_label : "") offset 0, 0.9 font ",12"
    set yrange [0:top[i] * 1.06]
    set ytics step(top[i], 5)

    # Fair share is filled first, so it shows wherever the share falls short of it.
    plot "fairness.dat" using ($1 / unit_seconds):2 * i + 1 with filledcurves y=0 linecolor rgb shortfall_colour notitle, \
        "" using ($1 / unit_seconds):2 * i with filledcurves y=0 linecolor rgb share_colour title "share (used)", \
        "" using ($1 / unit_seconds):2 * i + 1 with lines linewidth (columns == 1 ? 1.4 : 0.8) linecolor rgb fair_colour title "fair share", \
        "" using (NaN):(NaN) with filledcurves y=0 linecolor rgb shortfall_colour title "shortfall"

    unset label 1
    unset label 2
    unset key
}
unset multiplot
