example_trace = fs.copyfile('train-base.json.gz', install: true, install_dir: get_option('datadir') / 'emberline')
