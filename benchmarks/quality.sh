#!/usr/bin/env bash
# A paraphraser's scores, as `paraform paraphrase` runs it: quality.sh MODEL DATA OUTPUT [SET]...
set -euo pipefail
model=$1 data=$2/paraphrase output=$3
shift 3
mkdir -p "$output"

for set in ${@:-paranmt_dev quora_dev paranmt_test templates}; do
    triples=$data/$set.tsv input=$data/$set.tsv pool=()
    if [[ $set == templates ]]; then
        # As the published systems were tested: from the parses of the original exemplars, and nothing else of them.
        triples=$output/references.tsv input=$output/templates_in.tsv pool=(--pool "$output/pool.txt")
        cut -f1,3 "$data/paranmt_test.tsv" >"$triples"
        paste <(cut -f1 "$triples") <(cut -f1 "$data/paranmt_test_original_parses.tsv") |
            sed '1s/exemplar_parse/template/' >"$input"
        tail -qn +2 "$data"/train/{paranmt,paranmt_extra,parabank,tatoeba}.tsv | tr '\t' '\n' |
            awk '!seen[$0]++ && NF <= 40 && ++count <= 100000' >"$output/pool.txt"
    fi
    rm -f "$output/$set.tsv"
    paraform paraphrase --model "$model" --input "$input" "${pool[@]}" --output "$output/$set.tsv"
    echo "$set"
    paraform score --data "$triples" --predictions "$output/$set.tsv" --json | tee "$output/$set.json"
done
